granule_add_test(model SOURCES agent.cpp errors.cpp guest.cpp measures.cpp misuse.cpp run.cpp
  USES model SIMULATED_RANKS 29)
granule_add_test(model_huge SOURCES huge.cpp USES model RANKS 2)

# TCP has other limits and another order of events than shared memory.
granule_add_command_test(model.tcp env OMPI_MCA_btl=tcp,self OMPI_MCA_btl_tcp_if_include=lo
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 4 $<TARGET_FILE:test_model>)
# Below MPI_THREAD_MULTIPLE no thread takes letters for a rank that has left a failed meter.
granule_add_command_test(model.single env GRANULE_TEST_THREAD_LEVEL=0
  ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_model> *meter*)
set_tests_properties(model.tcp model.single PROPERTIES PROCESSORS 4)

add_executable(model_endings endings.cpp)
target_link_libraries(model_endings PRIVATE granule::model)
granule_add_command_test(model.endings ${CMAKE_CURRENT_SOURCE_DIR}/endings $<TARGET_FILE:model_endings>)

add_library(model_refused OBJECT refused.cpp)
target_link_libraries(model_refused PRIVATE granule::model)
function(expect_refusal macro message)
  granule_add_command_test(model.refuses.${macro} ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only
    -D${macro} "-I$<JOIN:$<TARGET_PROPERTY:model_refused,INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/refused.cpp COMMAND_EXPAND_LISTS)
  set_tests_properties(model.refuses.${macro} PROPERTIES PASS_REGULAR_EXPRESSION ${message})
endfunction()
expect_refusal(POINTER "An address means nothing on another rank")
expect_refusal(MEMBER_POINTER "not plain data or holds an address")
expect_refusal(VIEW "A view owns nothing")
