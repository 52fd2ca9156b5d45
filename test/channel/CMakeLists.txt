granule_add_test(channel SOURCES channel.cpp USES channel model SIMULATED_RANKS 3)
granule_add_test(window SOURCES window.cpp USES channel NO_MPI)

# Without an Environment, at MPI_THREAD_SINGLE and at MPI_THREAD_MULTIPLE; and over TCP.
set(on_3_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_channel>)
granule_add_command_test(channel.single env GRANULE_TEST_THREAD_LEVEL=0 ${on_3_ranks} ~[environment])
granule_add_command_test(channel.multiple env GRANULE_TEST_THREAD_LEVEL=3 ${on_3_ranks} ~[environment])
granule_add_command_test(channel.tcp
  env OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo ${on_3_ranks})

add_executable(test_lone_ends lone.cpp)
target_link_libraries(test_lone_ends PRIVATE granule::channel)
foreach(history new used)
  granule_add_command_test(channel.lone.${history}
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:test_lone_ends> ${history})
endforeach()
