find_package(Boost REQUIRED CONFIG COMPONENTS mpi)
granule_add_benchmark(model SOURCES collectives.cpp overhead.cpp transfer.cpp main.cpp LIBRARIES granule::model Boost::mpi)
