granule_add_test(stream SOURCES results.cpp endings.cpp USES stream SIMULATED_RANKS 5)
