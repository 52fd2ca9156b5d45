# Only `granule profile` uses these.
if(NOT GRANULE_PROGRAMS)
  return()
endif()

add_library(granule_profile STATIC abandoned_folder.cpp clock.cpp summary.cpp)
add_library(granule::profile ALIAS granule_profile)
target_link_libraries(granule_profile PUBLIC granule::measure)

# It is loaded into programs that may have no MPI or another one, and any version of the C++
# library. So it links to neither, and exports nothing but MPI's functions.
add_library(granule_interposer MODULE
  abandoned_folder.cpp clock.cpp interposer/call.cpp interposer/exports.cpp interposer/gathering.cpp
  interposer/lifetime.cpp interposer/members.cpp interposer/symbols.cpp interposer/volume.cpp)
target_include_directories(granule_interposer PRIVATE ${granule_SOURCE_DIR}/lib)
target_include_directories(granule_interposer SYSTEM PRIVATE
  $<TARGET_PROPERTY:MPI::MPI_CXX,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(granule_interposer PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(granule_interposer PRIVATE Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
# Vector loads of what was just stored word by word stall, for longer than all else takes.
target_compile_options(granule_interposer PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)
# An export declares more parameters than its caller has made room for on the stack. A tail call
# would write there.
target_compile_options(granule_interposer PRIVATE -fno-optimize-sibling-calls)
# Its host program has no sanitizer's runtime.
target_compile_options(granule_interposer PRIVATE -fno-sanitize=all)
target_link_options(granule_interposer PRIVATE -fno-sanitize=all)
set(exported ${CMAKE_CURRENT_SOURCE_DIR}/interposer/exports.map)
target_link_options(granule_interposer PRIVATE LINKER:-z,defs LINKER:--version-script=${exported})
set_target_properties(granule_interposer PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${exported}
  LIBRARY_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/granule
  # As one unit, the path of a call is inlined whole.
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(GRANULE_HAS_STATIC_LIBSTDCXX)
  target_link_options(granule_interposer PRIVATE -static-libstdc++)
endif()

install(TARGETS granule_interposer DESTINATION ${CMAKE_INSTALL_LIBDIR}/granule)
