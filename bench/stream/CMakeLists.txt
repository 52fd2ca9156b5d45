find_package(Boost 1.74 QUIET CONFIG COMPONENTS mpi)
find_library(ZEROMQ_LIBRARY zmq)
find_package(TBB 2021 QUIET CONFIG)
if(TARGET Boost::mpi AND ZEROMQ_LIBRARY AND TARGET TBB::tbb)
  granule_add_benchmark(stream SOURCES pipelines.cpp socket.cpp throughput.cpp zeromq.cpp
    LIBRARIES granule::stream Boost::mpi TBB::tbb ${ZEROMQ_LIBRARY})
else()
  message(STATUS "Granule: Boost.MPI, ZeroMQ or oneTBB was not found, so the stream benchmark is off")
endif()

foreach(name lone pace rebalance)
  add_executable(bench_stream_${name} ${name}.cpp)
  target_link_libraries(bench_stream_${name} PRIVATE granule::stream)
  set_target_properties(bench_stream_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/bench/bin)
endforeach()
