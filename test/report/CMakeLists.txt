if(NOT GRANULE_PROGRAMS)
  return()
endif()
granule_add_test(report_page SOURCES page.cpp USES measure LIBRARIES app_report NO_MPI)
granule_add_command_test(report_command ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE:granule_command>
  ${granule_SOURCE_DIR}/test/measure/saved/run-1.json)
