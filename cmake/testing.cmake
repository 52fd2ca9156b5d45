find_package(Catch2 REQUIRED)

set(GRANULE_TEST_TIMEOUT 300 CACHE STRING "Seconds after which a test counts as hung")
set(GRANULE_TEST_ENVIRONMENT
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_pml=ob1)

# granule_add_command_test(<name> <command>...)
#
# Runs a command that may call mpirun, with a time-out.
function(granule_add_command_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT ${GRANULE_TEST_TIMEOUT} ENVIRONMENT "${GRANULE_TEST_ENVIRONMENT}")
endfunction()

# granule_add_test(<name> SOURCES <file>... USES <module>... [LIBRARIES <library>...]
#                  [NO_MPI | RANKS <count>...] [SIMULATED_RANKS <count>...])
#
# Makes the Catch2 program test_<name>, and runs it under mpirun at each count of ranks (1, 2, 3, 4
# and 7 by default). SIMULATED_RANKS runs it under SimGrid too, without the cases tagged [real].
function(granule_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_MPI" "" "SOURCES;USES;LIBRARIES;RANKS;SIMULATED_RANKS")
  list(TRANSFORM arg_USES PREPEND granule:: OUTPUT_VARIABLE modules)
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE ${modules} ${arg_LIBRARIES})
  if(arg_NO_MPI)
    target_link_libraries(test_${name} PRIVATE test_main)
    granule_add_command_test(${name} test_${name})
    return()
  endif()

  target_link_libraries(test_${name} PRIVATE test_mpi_main)
  if(NOT arg_RANKS)
    set(arg_RANKS 1 2 3 4 7)
  endif()
  foreach(ranks IN LISTS arg_RANKS)
    granule_add_command_test(${name}.${ranks}
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name}.${ranks} PROPERTIES PROCESSORS ${ranks})
  endforeach()

  if(arg_SIMULATED_RANKS AND GRANULE_SIMULATION)
    granule_add_simulation(test_${name}_simulated SOURCES ${arg_SOURCES} USES ${arg_USES})
    set_target_properties(test_${name}_simulated PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(test_${name}_simulated PRIVATE -O0)
    target_link_libraries(test_${name}_simulated PRIVATE test_simulated_main ${arg_LIBRARIES})
    foreach(ranks IN LISTS arg_SIMULATED_RANKS)
      granule_add_command_test(${name}.simulated.${ranks} ${granule_SOURCE_DIR}/test/support/simulate
        ${ranks} $<TARGET_FILE:test_${name}_simulated> ~[real])
      # SimGrid exits with 0 even after a deadlock or an abort.
      set_tests_properties(${name}.simulated.${ranks} PROPERTIES
        PASS_REGULAR_EXPRESSION "Every rank passed")
    endforeach()
  endif()
endfunction()
