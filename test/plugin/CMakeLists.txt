if(NOT TARGET granule_rank)
  return()
endif()

# Unoptimized, they call the functions and use the variables that two authors name alike.
add_compile_options(-O0)
set(stages ${CMAKE_CURRENT_BINARY_DIR}/stages)
add_custom_target(test_stages)
foreach(name count odd print spell total unwrap)
  granule_add_stage(test_stage_${name} stages/${name}.cpp NAME ${name} DIRECTORY ${stages})
  add_dependencies(test_stages test_stage_${name})
endforeach()

set(scripts manifests refusals runs)
if(TARGET granule_stages AND TARGET granule_paint AND TARGET granule_host)
  list(APPEND scripts bundled tutorial)
  # Only for lint: the test builds it against the installed package.
  add_library(example_vignette OBJECT EXCLUDE_FROM_ALL ${granule_SOURCE_DIR}/docs/examples/vignette/vignette.cpp)
  target_link_libraries(example_vignette PRIVATE granule::plugin granule::video)
endif()
foreach(script IN LISTS scripts)
  granule_add_command_test(plugin.${script} ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${granule_BINARY_DIR})
  set_tests_properties(plugin.${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

granule_add_command_test(plugin.misfits ${CMAKE_CURRENT_SOURCE_DIR}/misfits ${CMAKE_CXX_COMPILER}
  "-I$<JOIN:$<TARGET_PROPERTY:granule_plugin,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
