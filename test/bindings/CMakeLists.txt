granule_add_test(c SOURCES model.cpp sort.cpp USES c)
target_compile_options(test_c PRIVATE -O0)

set(installed ${CMAKE_CURRENT_SOURCE_DIR}/installed ${granule_SOURCE_DIR} ${granule_BINARY_DIR})
granule_add_command_test(c.installed ${installed} c)

if(GRANULE_FORTRAN)
  find_package(MPI QUIET COMPONENTS Fortran)
endif()
if(NOT TARGET MPI::MPI_Fortran OR NOT MPI_Fortran_HAVE_F08_MODULE)
  message(STATUS "Granule: there is no Fortran with mpi_f08, so the Fortran tests are off")
  return()
endif()

add_executable(test_fortran fortran.f90)
target_link_libraries(test_fortran PRIVATE granule::fortran MPI::MPI_Fortran)
set_target_properties(test_fortran PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# The test passes an assumed-size array on purpose, and no option turns off that one warning.
if(CMAKE_Fortran_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  set_target_properties(test_fortran PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
endif()
foreach(ranks 1 2 3 4 7)
  granule_add_command_test(fortran.${ranks}
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_fortran>)
  set_tests_properties(fortran.${ranks} PROPERTIES PROCESSORS ${ranks})
endforeach()
granule_add_command_test(fortran.installed ${installed} fortran)
