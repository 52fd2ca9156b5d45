# Clang objects to what GCC 12's own std::stable_sort calls.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

granule_add_test(sort_kernels NO_MPI SOURCES keys.cpp kernels.cpp USES sort LIBRARIES hwy::hwy)
granule_add_test(sort SOURCES sample_sort.cpp odd_even.cpp USES sort SIMULATED_RANKS 29)
granule_add_test(sort_types SOURCES types.cpp partition.cpp USES sort)

# These instantiate many sorts. The kernels' own test keeps the full optimization.
foreach(target test_sort test_sort_types)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
