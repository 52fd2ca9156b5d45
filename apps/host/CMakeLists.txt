if(NOT TARGET app_grid)
  return()
endif()
try_compile(is_open_mpi_4 SOURCE_FROM_CONTENT version.cpp
  "#include <mpi.h>\nstatic_assert(OMPI_MAJOR_VERSION == 4);\nint main() {}" LINK_LIBRARIES MPI::MPI_CXX)
if(NOT is_open_mpi_4)
  message(STATUS "Granule: this MPI is not Open MPI 4, so `granule host` is off")
  return()
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(SECCOMP QUIET IMPORTED_TARGET libseccomp>=2.5)
if(NOT SECCOMP_FOUND)
  message(STATUS "Granule: libseccomp was not found, so `granule host` is off")
  return()
endif()

# It runs inside the sandbox, as its first process and as the parent of its rank.
add_executable(granule_sandbox descriptors.cpp inside/filter.cpp inside/main.cpp)
set_target_properties(granule_sandbox PROPERTIES OUTPUT_NAME granule-sandbox)
target_link_libraries(granule_sandbox PRIVATE app_common PkgConfig::SECCOMP)

add_library(app_host STATIC
  cache.cpp daemon.cpp descriptors.cpp gate.cpp journal.cpp machine.cpp manager.cpp mpi_job.cpp
  network.cpp outputs.cpp preparation.cpp previews.cpp run.cpp sandbox.cpp scratch.cpp
  settings.cpp state_folder.cpp streams.cpp supervisor.cpp usage.cpp)
target_link_libraries(app_host PUBLIC app_common app_grid)

add_executable(granule_host main.cpp)
set_target_properties(granule_host PROPERTIES OUTPUT_NAME granule-host)
target_link_libraries(granule_host PRIVATE app_host)
add_dependencies(granule_host granule_sandbox)
install(TARGETS granule_host granule_sandbox)
granule_compile_quickly(app_host granule_host granule_sandbox)
