granule_add_test(files SOURCES files.cpp USES files NO_MPI)
