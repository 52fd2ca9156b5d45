# The script builds the fuzzers with Clang. This target keeps their sources under the lint rules.
add_library(test_fuzzers OBJECT EXCLUDE_FROM_ALL codec.cpp framing.cpp journal.cpp keys.cpp reports.cpp)
target_include_directories(test_fuzzers PRIVATE ${granule_SOURCE_DIR}/test)
target_link_libraries(test_fuzzers PRIVATE granule::lines)

foreach(target codec framing journal keys reports)
  granule_add_command_test(fuzz.${target} ${CMAKE_CURRENT_SOURCE_DIR}/run ${target} -seed=1 -runs=20000)
  set_tests_properties(fuzz.${target} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT FUZZ_OPTIMIZE=-O0)
endforeach()
