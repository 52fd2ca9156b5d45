granule_add_test(measure SOURCES report.cpp USES measure NO_MPI)
target_compile_definitions(test_measure PRIVATE SAVED_REPORTS="${CMAKE_CURRENT_SOURCE_DIR}/saved")
