granule_add_test(codec SOURCES codec_standard.cpp codec_boost.cpp codec_tidy.cpp USES core NO_MPI)
granule_add_test(group SOURCES messages.cpp collectives.cpp USES core SIMULATED_RANKS 29)
