if(NOT TARGET granule_host)
  return()
endif()

granule_add_test(host NO_MPI LIBRARIES app_host
  SOURCES cache_test.cpp journal_test.cpp network_test.cpp outputs_test.cpp streams_test.cpp)

if(NOT TARGET granule_manager OR NOT TARGET granule_rank)
  return()
endif()
foreach(name intruder tick weigh)
  granule_add_stage(test_stage_${name} stages/${name}.cpp NAME ${name}
    DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/stages)
  target_compile_options(test_stage_${name} PRIVATE -O0)
endforeach()
foreach(script addresses confinement downloads endings joining limits)
  granule_add_command_test(host.${script} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${granule_BINARY_DIR})
  set_tests_properties(host.${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
