if(NOT TARGET app_sort)
  return()
endif()

add_library(test_sort_trials STATIC trials.cpp)
target_include_directories(test_sort_trials PUBLIC ${granule_SOURCE_DIR}/test)
target_link_libraries(test_sort_trials PUBLIC app_sort)

granule_add_test(lines SOURCES like_gnu.cpp limits.cpp USES lines NO_MPI
  LIBRARIES test_sort_trials hwy::hwy)
granule_add_test(lines_across SOURCES across.cpp USES lines LIBRARIES test_sort_trials)

# The script builds the fuzzer with Clang. This target keeps its source under the lint rules.
add_library(test_fuzz_keys OBJECT fuzz_keys.cpp)
target_link_libraries(test_fuzz_keys PRIVATE granule::lines)
granule_add_command_test(lines.fuzz ${CMAKE_CURRENT_SOURCE_DIR}/fuzz -seed=1 -runs=100000)
set_tests_properties(lines.fuzz PROPERTIES SKIP_RETURN_CODE 77)
