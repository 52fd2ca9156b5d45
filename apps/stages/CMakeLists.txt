if(NOT TARGET granule::video)
  return()
endif()

set(folder ${granule_BINARY_DIR}/share/granule/stages)

add_executable(draw_sample sample.cpp)
set_target_properties(draw_sample PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(draw_sample PRIVATE app_common granule::video)
add_custom_command(OUTPUT ${folder}/sample.mp4 DEPENDS draw_sample
  COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
  COMMAND draw_sample ${folder}/sample.mp4)
add_custom_target(granule_stages ALL DEPENDS ${folder}/sample.mp4)

foreach(name decode paint preview encode)
  granule_add_stage(stage_${name} ${name}.cpp NAME ${name} DIRECTORY ${folder} LIBRARIES granule::video)
  add_dependencies(granule_stages stage_${name})
endforeach()

# As plain files: installing a target may rewrite it, and its manifest holds its digest.
install(DIRECTORY ${folder} DESTINATION share/granule)
