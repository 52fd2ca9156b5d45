include(CMakePackageConfigHelpers)

get_property(modules GLOBAL PROPERTY GRANULE_MODULES)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/granule)

install(TARGETS granule_granule ${modules} EXPORT granule)
install(DIRECTORY lib/granule TYPE INCLUDE FILES_MATCHING PATTERN *.hpp)
install(EXPORT granule NAMESPACE granule:: FILE granule-targets.cmake DESTINATION ${package_folder})
if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endif()
install(DIRECTORY cmake/stage DESTINATION ${package_folder})

configure_file(cmake/granule-config.cmake.in granule-config.cmake @ONLY)
write_basic_package_version_file(granule-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/granule-config.cmake ${PROJECT_BINARY_DIR}/granule-config-version.cmake
  DESTINATION ${package_folder})

# The paths in granule.pc are relative to it, so that the prefix may be chosen at install time.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(pc_includes ${MPI_CXX_INCLUDE_DIRS} ${Boost_INCLUDE_DIRS})
list(REMOVE_ITEM pc_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM pc_includes PREPEND -I)
list(JOIN pc_includes " " pc_includes)
list(JOIN MPI_CXX_LIBRARIES " " pc_mpi)
configure_file(cmake/granule.pc.in granule.pc.in @ONLY)
file(GENERATE OUTPUT granule.pc INPUT ${PROJECT_BINARY_DIR}/granule.pc.in)
install(FILES ${PROJECT_BINARY_DIR}/granule.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
