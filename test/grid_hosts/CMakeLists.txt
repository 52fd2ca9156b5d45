if(NOT TARGET granule_manager OR NOT TARGET granule_host OR NOT TARGET granule_paint)
  return()
endif()

granule_add_command_test(grid_hosts ${CMAKE_CURRENT_SOURCE_DIR}/check ${granule_BINARY_DIR})
set_tests_properties(grid_hosts PROPERTIES SKIP_RETURN_CODE 77 PROCESSORS 2)
