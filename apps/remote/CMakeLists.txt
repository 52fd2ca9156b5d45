if(NOT TARGET app_grid)
  return()
endif()

add_executable(granule_remote
  grid_commands.cpp main.cpp results.cpp run_commands.cpp session.cpp text.cpp)
set_target_properties(granule_remote PROPERTIES OUTPUT_NAME granule-remote)
target_link_libraries(granule_remote PRIVATE app_grid granule::measure)
granule_compile_quickly(granule_remote)
install(TARGETS granule_remote)
