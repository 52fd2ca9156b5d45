# granule_add_stage(<target> <source>... [LIBRARIES <library>...] [NAME <name>] [DIRECTORY <folder>])
#
# Builds <name>.so and its manifest, <name>.so.json, in <folder>. By default they are the target's
# name and the current build folder.
function(granule_add_stage target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;DIRECTORY" "LIBRARIES")
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  add_library(${target} MODULE ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${target} PROPERTIES PREFIX "" LINK_DEPENDS ${here}/symbols.map)
  if(arg_NAME)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${arg_NAME})
  endif()
  if(arg_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${arg_DIRECTORY})
  endif()
  target_link_libraries(${target} PRIVATE granule::plugin ${arg_LIBRARIES})

  # GCC would merge a template's variables across all stages, even for two types with one name.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
  target_link_options(${target} PRIVATE LINKER:--version-script=${here}/symbols.map LINKER:--as-needed)
  # Clang leaves a sanitizer's runtime to the program that loads the stage.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize=)
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()

  add_custom_command(TARGET ${target} POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND}
    -DTOOL=$<TARGET_FILE:granule::manifest> -DSTAGE=$<TARGET_FILE:${target}>
    -P ${here}/write-manifest.cmake)
endfunction()
