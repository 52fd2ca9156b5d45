granule_add_module(files SOURCES file.cpp replacement.cpp PRIVATE fmt::fmt SIMULATED)
