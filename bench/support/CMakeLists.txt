add_library(bench_main STATIC compare.cpp main.cpp)
target_include_directories(bench_main PUBLIC ${granule_SOURCE_DIR}/bench)
target_link_libraries(bench_main PUBLIC benchmark::benchmark granule::core)
