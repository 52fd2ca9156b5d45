granule_add_module(plugin
  SOURCES blame.cpp erase.cpp load.cpp parameters.cpp preview.cpp
  USES stream files
  PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(granule_plugin PUBLIC GRANULE_PLUGIN_VERSION="${granule_VERSION}")

add_executable(granule_manifest manifest_main.cpp)
add_executable(granule::manifest ALIAS granule_manifest)
set_target_properties(granule_manifest PROPERTIES OUTPUT_NAME granule-manifest EXPORT_NAME manifest)
target_link_libraries(granule_manifest PRIVATE granule::plugin nlohmann_json::nlohmann_json)
set_property(GLOBAL APPEND PROPERTY GRANULE_MODULES granule_manifest)

include(${granule_SOURCE_DIR}/cmake/stage/add-stage.cmake)
