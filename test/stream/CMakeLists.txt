set(cases balance.cpp endings.cpp moves.cpp results.cpp scans.cpp)
granule_add_test(stream SOURCES ${cases} USES stream)

if(GRANULE_SIMULATION)
  granule_add_simulation(test_stream_simulated SOURCES ${cases} USES stream)
  set_target_properties(test_stream_simulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(test_stream_simulated PRIVATE -O0)
  target_link_libraries(test_stream_simulated PRIVATE test_simulated_main)
  foreach(ranks 2 3 5)
    granule_add_command_test(stream.simulated.${ranks}
      ${CMAKE_CURRENT_SOURCE_DIR}/simulate-in-parts ${ranks} $<TARGET_FILE:test_stream_simulated>)
  endforeach()
endif()

# At MPI_THREAD_SINGLE and MPI_THREAD_SERIALIZED, and over TCP.
set(on_3_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_stream>)
granule_add_command_test(stream.single env GRANULE_TEST_THREAD_LEVEL=0 ${on_3_ranks})
granule_add_command_test(stream.serialized.tcp
  env GRANULE_TEST_THREAD_LEVEL=2 OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo ${on_3_ranks})
granule_add_command_test(stream.tcp
  env OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo ${on_3_ranks})

granule_add_command_test(stream.misfits ${CMAKE_CURRENT_SOURCE_DIR}/misfits ${CMAKE_CXX_COMPILER}
  "-I$<JOIN:$<TARGET_PROPERTY:test_stream,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")

granule_add_test(stream_report SOURCES placement.cpp saved_report.cpp USES stream NO_MPI)
target_compile_definitions(test_stream_report PRIVATE
  SAVED_REPORTS="${CMAKE_CURRENT_SOURCE_DIR}/saved")
