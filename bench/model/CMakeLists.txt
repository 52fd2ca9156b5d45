find_package(Boost REQUIRED CONFIG COMPONENTS mpi)
granule_add_benchmark(model SOURCES overhead.cpp transfer.cpp main.cpp LIBRARIES granule::model Boost::mpi)
