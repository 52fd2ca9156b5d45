granule_add_command_test(examples ${CMAKE_CURRENT_SOURCE_DIR}/check ${granule_BINARY_DIR}/examples)
set_tests_properties(examples PROPERTIES PROCESSORS 7)
