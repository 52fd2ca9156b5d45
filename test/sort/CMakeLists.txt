# Clang objects to what GCC 12's own std::stable_sort calls.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

granule_add_test(sort_kernels NO_MPI SOURCES keys.cpp kernels.cpp USES sort LIBRARIES hwy::hwy)
granule_add_test(sort SOURCES sample_sort.cpp odd_even.cpp USES sort SIMULATED_RANKS 29)
granule_add_test(sort_types SOURCES types.cpp partition.cpp USES sort)
