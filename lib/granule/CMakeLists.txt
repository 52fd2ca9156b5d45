# One folder for each module, the lowest first.
foreach(module core measure channel model sort bindings files lines stream plugin video profile)
  add_subdirectory(${module})
endforeach()

add_library(granule_granule INTERFACE)
add_library(granule::granule ALIAS granule_granule)
set_target_properties(granule_granule PROPERTIES EXPORT_NAME granule)
target_link_libraries(granule_granule INTERFACE granule::model granule::sort granule::stream)
