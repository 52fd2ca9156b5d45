granule_add_test(map SOURCES errors.cpp journal.cpp results.cpp sharing.cpp USES model
  SIMULATED_RANKS 8)
set_property(SOURCE journal.cpp PROPERTY COMPILE_DEFINITIONS SAVED="${CMAKE_CURRENT_SOURCE_DIR}/saved")
target_compile_options(test_map PRIVATE -O0)

# Below MPI_THREAD_MULTIPLE no thread answers for a busy rank, and over TCP large letters stall.
set(tcp OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo)
granule_add_command_test(map.single env GRANULE_TEST_THREAD_LEVEL=0
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 7 $<TARGET_FILE:test_map>)
granule_add_command_test(map.funneled.tcp env GRANULE_TEST_THREAD_LEVEL=1 ${tcp}
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:test_map>)
granule_add_command_test(map.tcp env ${tcp}
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_map>)
set_tests_properties(map.single map.funneled.tcp map.tcp PROPERTIES PROCESSORS 3)

add_executable(map_killed killed.cpp)
target_link_libraries(map_killed PRIVATE granule::model)
target_compile_options(map_killed PRIVATE -O0)
granule_add_command_test(map.killed ${CMAKE_CURRENT_SOURCE_DIR}/killed $<TARGET_FILE:map_killed>)
