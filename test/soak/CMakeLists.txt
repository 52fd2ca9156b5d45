add_executable(soak hazard.cpp kernels.cpp main.cpp maps.cpp pipelines.cpp sorts.cpp texts.cpp)
target_include_directories(soak PRIVATE ${granule_SOURCE_DIR}/test)
target_link_libraries(soak PRIVATE granule::granule granule::lines)
target_compile_options(soak PRIVATE -O0)

# Two jobs, of 3 and 4 ranks.
granule_add_command_test(soak ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:soak> 120 120)
set_tests_properties(soak PROPERTIES PROCESSORS 4)
