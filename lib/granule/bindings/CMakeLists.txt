granule_add_module(c
  SOURCES agent.cpp all_reduce.cpp datatype.cpp map.cpp meter.cpp report.cpp run.cpp sort.cpp status.cpp
  USES model sort)
if(NOT GRANULE_FORTRAN)
  return()
endif()

# The rest of the folder that holds this header belongs to the Fortran compiler's own C compiler.
configure_file(${FORTRAN_BINDING_HEADER} descriptors/ISO_Fortran_binding.h COPYONLY)
target_sources(granule_c PRIVATE fortran.cpp fortran_array.cpp)
target_include_directories(granule_c SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/descriptors)

granule_add_module(fortran SOURCES granule.f90 granule_c_interface.f90 PRIVATE granule::c)
set(module_folder ${CMAKE_CURRENT_BINARY_DIR}/modules)
set_target_properties(granule_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY ${module_folder} EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(granule_fortran INTERFACE
  $<BUILD_INTERFACE:${module_folder}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/granule/fortran>)
if(GRANULE_INSTALL)
  install(DIRECTORY ${module_folder}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/granule/fortran)
endif()
