granule_add_test(model SOURCES run.cpp agent.cpp USES model SIMULATED_RANKS 29)
