find_package(Boost 1.74 QUIET CONFIG COMPONENTS mpi)
find_library(ZEROMQ_LIBRARY zmq)
if(TARGET Boost::mpi AND ZEROMQ_LIBRARY)
  granule_add_benchmark(stream SOURCES throughput.cpp zeromq.cpp
    LIBRARIES granule::stream Boost::mpi ${ZEROMQ_LIBRARY})
else()
  message(STATUS "Granule: Boost.MPI or ZeroMQ was not found, so the stream benchmark is off")
endif()

foreach(name lone pace rebalance)
  add_executable(bench_stream_${name} ${name}.cpp)
  target_link_libraries(bench_stream_${name} PRIVATE granule::stream)
  set_target_properties(bench_stream_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/bench/bin)
endforeach()
