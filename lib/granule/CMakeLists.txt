# One folder for each module, the lowest first.
foreach(module core measure channel model sort bindings files lines stream plugin video profile)
  add_subdirectory(${module})
endforeach()

# Clang objects to what GCC 12's own std::stable_sort calls.
foreach(target granule_model granule_stream)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endforeach()

add_library(granule_granule INTERFACE)
add_library(granule::granule ALIAS granule_granule)
set_target_properties(granule_granule PROPERTIES EXPORT_NAME granule)
target_link_libraries(granule_granule INTERFACE granule::model granule::sort granule::stream)
