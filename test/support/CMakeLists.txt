add_library(test_catch STATIC catch.cpp)
target_include_directories(test_catch PUBLIC ${granule_SOURCE_DIR}/test)
target_link_libraries(test_catch PUBLIC Catch2::Catch2)
target_compile_options(test_catch PRIVATE -O0)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC test_catch)
