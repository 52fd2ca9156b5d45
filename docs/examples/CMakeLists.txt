set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/examples)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} ${source})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE granule::granule)
endforeach()
