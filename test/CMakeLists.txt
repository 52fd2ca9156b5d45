# Tests are mostly templates that run once, so they compile faster than they could ever run.
add_compile_options($<$<CONFIG:Release>:-O1>)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
granule_add_folders()
