granule_add_module(channel SIMULATED
  SOURCES directory.cpp hub.cpp inlet.cpp outlet.cpp receiver.cpp sender.cpp window.cpp
  USES core)
