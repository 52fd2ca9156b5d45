option(GRANULE_CONSOLE "Build the grid's console, where Node is found" ON)
include(npm.cmake)

add_library(app_console STATIC)
target_include_directories(app_console PUBLIC .. PRIVATE .)

# Node looks for packages beside the sources, so it works on a copy and leaves this folder clean.
set(package ${CMAKE_CURRENT_BINARY_DIR}/package)
if(GRANULE_CONSOLE)
  granule_install_npm_packages(${package} obstacle)
else()
  set(obstacle "GRANULE_CONSOLE is not set")
endif()
if(obstacle)
  message(STATUS "Granule: ${obstacle}, so the console is off")
  target_sources(app_console PRIVATE no_page.cpp)
  return()
endif()

file(GLOB settings CONFIGURE_DEPENDS *.ts *.html tsconfig.json)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT ${package}/dist/page.cpp
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/src src
  COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
  COMMAND ${NPM} run --silent build
  DEPENDS ${settings} ${sources} package-lock.json
  WORKING_DIRECTORY ${package} COMMENT "Bundling the console" VERBATIM)
target_sources(app_console PRIVATE ${package}/dist/page.cpp)
target_compile_options(app_console PRIVATE -Wno-overlength-strings)
set_target_properties(app_console PROPERTIES EXPORT_COMPILE_COMMANDS OFF NPM_PACKAGE ${package})
