granule_add_module(stream SIMULATED
  SOURCES
    engine/collector.cpp engine/delivery.cpp engine/dispatcher.cpp engine/engine.cpp
    engine/fiber.cpp engine/plan.cpp engine/task.cpp engine/wiring.cpp engine/worker.cpp
    control.cpp run.cpp
  USES channel measure
  PUBLIC Boost::context)
