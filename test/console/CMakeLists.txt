if(TARGET app_console)
  get_target_property(package app_console NPM_PACKAGE)
endif()
if(NOT package)
  return()
endif()

# The tests join the copy of the console's sources, where the npm packages are.
file(GLOB sources CONFIGURE_DEPENDS *.ts)
add_custom_command(OUTPUT copied DEPENDS ${sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${package}/test
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}/test
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}/test
  COMMAND ${CMAKE_COMMAND} -E touch copied)
add_custom_target(test_console ALL DEPENDS copied)

add_custom_target(lint_console ${NPM} run --silent lint WORKING_DIRECTORY ${package} VERBATIM)
add_dependencies(lint_console app_console test_console)

find_program(CHROMIUM NAMES chromium chromium-browser google-chrome)
find_program(FFMPEG ffmpeg)
if(NOT (CHROMIUM AND FFMPEG AND TARGET granule_manager AND TARGET granule_host AND TARGET granule_stages))
  message(STATUS "Granule: Chromium, ffmpeg or a part of the grid is missing, so the console's test is off")
  return()
endif()
granule_add_command_test(console
  ${package}/node_modules/.bin/jiti ${package}/test/main.ts $<TARGET_FILE:granule_command> ${CHROMIUM})
add_dependencies(test_console test_stages)
set_tests_properties(console PROPERTIES PROCESSORS 2)
