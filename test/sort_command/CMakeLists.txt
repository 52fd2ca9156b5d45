if(NOT TARGET granule_command)
  return()
endif()

foreach(script options memory nothing-lost ranks hosts)
  granule_add_command_test(sort_command.${script}
    ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:granule_command>)
  set_tests_properties(sort_command.${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
