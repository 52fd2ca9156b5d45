if(NOT TARGET granule_command)
  return()
endif()

granule_add_test(profile SOURCES accounting.cpp table.cpp USES profile NO_MPI)
target_compile_definitions(test_profile PRIVATE SAVED_REPORTS="${CMAKE_CURRENT_SOURCE_DIR}/saved")

foreach(script calls command endings hosts languages times unseen)
  granule_add_command_test(profile.${script}
    ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:granule_command>)
  set_tests_properties(profile.${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
set_tests_properties(profile.calls profile.times PROPERTIES PROCESSORS 3)
