granule_add_test(group SOURCES messages.cpp collectives.cpp USES core SIMULATED_RANKS 29)
