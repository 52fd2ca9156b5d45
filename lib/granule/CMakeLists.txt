# One folder for each module, the lowest first.
foreach(module core measure channel model sort files lines stream video)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${module}/CMakeLists.txt)
    add_subdirectory(${module})
  endif()
endforeach()

add_library(granule_granule INTERFACE)
add_library(granule::granule ALIAS granule_granule)
set_target_properties(granule_granule PROPERTIES EXPORT_NAME granule)
target_link_libraries(granule_granule INTERFACE
  granule::model $<TARGET_NAME_IF_EXISTS:granule::sort> $<TARGET_NAME_IF_EXISTS:granule::stream>)
