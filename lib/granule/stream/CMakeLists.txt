granule_add_module(stream SIMULATED
  SOURCES
    balance/balancer.cpp balance/costs.cpp balance/liaison.cpp balance/pace.cpp
    balance/placement.cpp balance/shares.cpp
    engine/collector.cpp engine/delivery.cpp engine/deputy.cpp engine/dispatcher.cpp
    engine/engine.cpp engine/engine_reports.cpp engine/fiber.cpp engine/outcome.cpp engine/plan.cpp
    engine/scan.cpp engine/scheduler.cpp engine/task.cpp engine/wiring.cpp engine/worker.cpp
    control.cpp run.cpp
  USES channel measure
  PUBLIC Boost::context)
