find_package(Boost REQUIRED CONFIG COMPONENTS mpi)
granule_add_benchmark(map SOURCES grain.cpp large.cpp peers.cpp LIBRARIES granule::model Boost::mpi)
# A caller that saw into compute would hoist it out of the loop that calibrates it.
set_property(SOURCE peers.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(bench_map_sleep sleep.cpp)
target_link_libraries(bench_map_sleep PRIVATE granule::model)
set_target_properties(bench_map_sleep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/bench/bin)

if(GRANULE_SIMULATION)
  granule_add_simulation(bench_map_simulated SOURCES sleep.cpp USES model)
  set_target_properties(bench_map_simulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()
