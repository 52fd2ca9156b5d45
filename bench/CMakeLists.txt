find_package(benchmark REQUIRED)

# Unless asked otherwise, each contender is optimized on its own.
set(CMAKE_UNITY_BUILD $CACHE{CMAKE_UNITY_BUILD})

# granule_add_benchmark(<name> SOURCES <file>... LIBRARIES <library>...)
#
# Makes bench_<name>. `./dev bench <name>` runs the script bench/<name>/run, which launches it.
function(granule_add_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(bench_${name} ${arg_SOURCES})
  set_target_properties(bench_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/bench/bin)
  target_link_libraries(bench_${name} PRIVATE bench_main ${arg_LIBRARIES})
endfunction()

granule_add_folders()
