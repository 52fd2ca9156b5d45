find_package(OpenMP COMPONENTS CXX)
find_library(USORT_LIBRARY Usortlib)
find_path(IPS4O_INCLUDE_DIR ips4o.hpp)
if(NOT (OpenMP_FOUND AND USORT_LIBRARY AND IPS4O_INCLUDE_DIR))
  message(STATUS "Granule: CombBLAS or ips4o was not found, so the sort's benchmark is off")
  return()
endif()

set(GRANULE_SORT_PEERS "" CACHE STRING "Object files that add peers to the sort's benchmark")
granule_add_benchmark(sort SOURCES peers.cpp sort.cpp ${GRANULE_SORT_PEERS}
  LIBRARIES granule::sort hwy::hwy OpenMP::OpenMP_CXX ${USORT_LIBRARY})
target_include_directories(bench_sort PRIVATE ${granule_SOURCE_DIR}/test)

if(GRANULE_SIMULATION)
  granule_add_simulation(sort_scale SOURCES scale.cpp USES sort)
  target_include_directories(sort_scale PRIVATE ${granule_SOURCE_DIR}/test)
endif()
