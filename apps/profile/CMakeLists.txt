add_library(app_profile STATIC
  executable.cpp ignored_signals.cpp job_folder.cpp launcher.cpp profile.cpp reporting.cpp
  watcher.cpp)
target_link_libraries(app_profile PUBLIC app_common granule::profile)
add_dependencies(app_profile granule_interposer)

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(app_profile PRIVATE
  GRANULE_INTERPOSER="${to_libraries}/granule/$<TARGET_FILE_NAME:granule_interposer>")
