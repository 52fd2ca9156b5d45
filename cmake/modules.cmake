# granule_add_module(<name> SOURCES <file>... [USES <module>...] [PUBLIC <library>...]
#                    [PRIVATE <library>...] [SIMULATED])
#
# Makes granule::<name>. SIMULATED compiles the same sources again for SimGrid, as
# granule::<name>_simulated, when something asks for it.
function(granule_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SIMULATED" "" "SOURCES;USES;PUBLIC;PRIVATE")
  _granule_add_library(${name} "")
  set_property(GLOBAL APPEND PROPERTY GRANULE_MODULES granule_${name})
  if(arg_SIMULATED AND GRANULE_SIMULATION)
    _granule_add_library(${name} _simulated)
    set_target_properties(granule_${name}_simulated PROPERTIES
      EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  endif()
endfunction()

function(_granule_add_library name suffix)
  set(target granule_${name}${suffix})
  list(TRANSFORM arg_USES REPLACE ".+" "granule::\\0${suffix}")
  add_library(${target} STATIC ${arg_SOURCES})
  add_library(granule::${name}${suffix} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}${suffix})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${granule_SOURCE_DIR}/lib>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# granule_add_simulation(<target> SOURCES <file>... USES <module>...)
#
# Makes a program for smpirun, which loads it as a shared object and calls its main on each rank.
function(granule_add_simulation target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  list(TRANSFORM arg_USES REPLACE ".+" "granule::\\0_simulated")
  add_library(${target} MODULE ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES
    PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/simulated)
  target_link_libraries(${target} PRIVATE ${arg_USES})
  # Each rank loads its own copy, which must keep its own globals.
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
endfunction()

# For targets that wait on the network and have no hot spot.
function(granule_compile_quickly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt.
function(granule_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
