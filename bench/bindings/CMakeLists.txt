granule_add_benchmark(bindings SOURCES bindings.cpp LIBRARIES granule::c)

if(GRANULE_FORTRAN)
  add_library(bench_fortran_calls STATIC calls.f90)
  target_link_libraries(bench_fortran_calls PRIVATE granule::fortran)
  set_target_properties(bench_fortran_calls PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(bench_bindings PRIVATE bench_fortran_calls)
  target_compile_definitions(bench_bindings PRIVATE WITH_FORTRAN)
endif()
