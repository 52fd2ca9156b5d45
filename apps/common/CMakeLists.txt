add_library(app_common STATIC
  command.cpp draft_guard.cpp options.cpp program.cpp progress.cpp report_flag.cpp small_file.cpp)
target_include_directories(app_common PUBLIC ${granule_SOURCE_DIR}/apps)
target_link_libraries(app_common PUBLIC granule::files fmt::fmt)
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_DEFINITIONS GRANULE_VERSION="${granule_VERSION}")
