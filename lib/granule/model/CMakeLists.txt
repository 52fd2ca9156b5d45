granule_add_module(model SIMULATED
  SOURCES agent.cpp blocks.cpp measurement.cpp meter.cpp phases.cpp
  USES core measure)
