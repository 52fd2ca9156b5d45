granule_add_module(core SIMULATED
  SOURCES
    codec/boost_archive.cpp codec/bytes.cpp codec/type_id.cpp
    post/complaint.cpp post/deadlock.cpp post/enclosing_call.cpp post/letter.cpp post/mailbox.cpp
    post/muster.cpp post/recovery.cpp post/side_door.cpp post/transport.cpp
    environment.cpp group.cpp memory.cpp messenger.cpp mpi.cpp office.cpp reduction.cpp
    session.cpp
  PUBLIC Boost::serialization fmt::fmt Threads::Threads)

target_sources(granule_core PRIVATE platform_real.cpp)
target_link_libraries(granule_core PUBLIC MPI::MPI_CXX)

if(GRANULE_SIMULATION)
  target_sources(granule_core_simulated PRIVATE platform_simulated.cpp)
  target_link_libraries(granule_core_simulated PUBLIC SimGrid::SMPI)
  # Each rank loads its own copy of a program, which must keep its own globals.
  target_compile_options(granule_core_simulated PUBLIC $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
endif()
