add_executable(granule_command main.cpp)
set_target_properties(granule_command PROPERTIES OUTPUT_NAME granule)
target_link_libraries(granule_command PRIVATE app_profile app_report app_sort)
add_dependencies(granule_command granule_sort_command)

# Loading shared libraries would take longer than a small sort. It needs neither MPI's nor Highway's.
target_link_options(granule_command PRIVATE LINKER:--as-needed)
if(GRANULE_HAS_STATIC_LIBSTDCXX AND fmt_VERSION_MAJOR EQUAL 9 AND CMAKE_BUILD_TYPE STREQUAL Release)
  target_sources(granule_command PRIVATE own_fmt.cpp)
  set_source_files_properties(own_fmt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_options(granule_command PRIVATE -static-libstdc++ -static-libgcc)
endif()

install(TARGETS granule_command)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME granule)
