add_library(test_catch STATIC catch.cpp)
target_include_directories(test_catch PUBLIC ${granule_SOURCE_DIR}/test)
target_link_libraries(test_catch PUBLIC Catch2::Catch2)
target_compile_options(test_catch PRIVATE -O0)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC test_catch)

add_library(test_mpi_main STATIC mpi_main.cpp)
target_link_libraries(test_mpi_main PUBLIC test_catch granule::core)

if(GRANULE_SIMULATION)
  # An object library, since nothing in a simulation refers to its main.
  add_library(test_simulated_main OBJECT mpi_main.cpp)
  target_link_libraries(test_simulated_main PUBLIC test_catch granule::core_simulated)
  set_target_properties(test_simulated_main PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(test_catch PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
endif()
