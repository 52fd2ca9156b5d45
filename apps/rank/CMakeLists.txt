add_executable(granule_rank crashes.cpp host_link.cpp main.cpp progress.cpp sockets.cpp wiring.cpp)
target_link_libraries(granule_rank PRIVATE
  app_tuning granule::plugin $<TARGET_NAME_IF_EXISTS:granule::video> nlohmann_json::nlohmann_json)

# Stages share the rank's copy of each module that has state, so it holds all of them, and exports it.
set(shared core measure channel files stream plugin video)
list(TRANSFORM shared PREPEND granule_)
list(JOIN shared , shared)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
set_target_properties(granule_rank PROPERTIES
  OUTPUT_NAME granule-rank LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,${shared} LINK_DEPENDS ${exports})
target_link_options(granule_rank PRIVATE LINKER:--dynamic-list=${exports})
install(TARGETS granule_rank)
