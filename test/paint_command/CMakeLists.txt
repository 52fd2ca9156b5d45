if(NOT TARGET granule_paint)
  return()
endif()

foreach(script nothing-half-written results window)
  granule_add_command_test(paint_command.${script}
    ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE:granule_command>)
endforeach()
