# What granule::granule needs. A part that needs more looks for it in its own folder.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.1 REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS context serialization)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

if(GRANULE_PROGRAMS)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -static-libstdc++ GRANULE_HAS_STATIC_LIBSTDCXX)
endif()

if(GRANULE_SIMULATION)
  find_library(SIMGRID_LIBRARY simgrid)
  find_path(SIMGRID_INCLUDE_DIR smpi/smpi.h)
  find_program(SMPIRUN smpirun)
  if(SIMGRID_LIBRARY AND SIMGRID_INCLUDE_DIR AND SMPIRUN)
    add_library(SimGrid::SMPI UNKNOWN IMPORTED)
    set_target_properties(SimGrid::SMPI PROPERTIES
      IMPORTED_LOCATION ${SIMGRID_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES "${SIMGRID_INCLUDE_DIR}/smpi;${SIMGRID_INCLUDE_DIR}")
  else()
    message(STATUS "Granule: SimGrid was not found, so simulation is off")
    set(GRANULE_SIMULATION OFF)
  endif()
endif()

if(GRANULE_FORTRAN)
  include(CheckLanguage)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    find_file(FORTRAN_BINDING_HEADER ISO_Fortran_binding.h
      HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
      PATH_SUFFIXES include ../include ../include/flang)
  endif()
  if(NOT CMAKE_Fortran_COMPILER OR NOT FORTRAN_BINDING_HEADER)
    message(STATUS "Granule: no Fortran 2018 compiler was found, so the Fortran module is off")
    set(GRANULE_FORTRAN OFF)
  endif()
endif()
