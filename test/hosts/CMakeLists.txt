granule_add_command_test(hosts ${CMAKE_CURRENT_SOURCE_DIR}/check ${granule_SOURCE_DIR}/test/support/hosts)
set_tests_properties(hosts PROPERTIES SKIP_RETURN_CODE 77)
