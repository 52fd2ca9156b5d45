granule_add_module(channel SIMULATED
  SOURCES
    directory.cpp hub.cpp inlet.cpp outlet.cpp outlet_large.cpp receiver.cpp ring.cpp sender.cpp
    shared_memory.cpp window.cpp
  USES core)
