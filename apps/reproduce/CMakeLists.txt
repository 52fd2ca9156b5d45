# These run on ranks, so they are compiled for real machines and again for SimGrid.
set(trials examples.cpp inputs.cpp sweep.cpp video.cpp)
set(includes ${granule_SOURCE_DIR}/apps ${granule_SOURCE_DIR}/docs/examples)

add_library(app_claims STATIC claims.cpp)
target_link_libraries(app_claims PUBLIC app_figures)

add_executable(granule_reproduce ${trials} real_machines.cpp
  arguments.cpp granularity_charts.cpp granularity_page.cpp granularity_plan.cpp main.cpp
  simulator.cpp stream_page.cpp stream_plan.cpp testbed.cpp trial.cpp)
set_target_properties(granule_reproduce PROPERTIES OUTPUT_NAME granule-reproduce)
target_include_directories(granule_reproduce PRIVATE ${includes})
target_compile_options(granule_reproduce PRIVATE -O2)
target_link_libraries(granule_reproduce PRIVATE app_claims app_tuning granule::granule)
install(TARGETS granule_reproduce)

# The options that make a simulation repeat exactly. The tests' simulations read them too.
file(STRINGS smpirun.options options)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS smpirun.options)
list(JOIN options "\", \"" options)
set_source_files_properties(simulator.cpp PROPERTIES
  COMPILE_DEFINITIONS "GRANULE_SMPIRUN_OPTIONS=\"${options}\"")

if(GRANULE_SIMULATION)
  granule_add_simulation(granule_simulation
    SOURCES ${trials} simulated_machines.cpp simulation_main.cpp USES model sort stream)
  set_target_properties(granule_simulation PROPERTIES
    OUTPUT_NAME granule-simulation LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_include_directories(granule_simulation PRIVATE ${includes})
  target_compile_options(granule_simulation PRIVATE -O2)
  add_dependencies(granule_reproduce granule_simulation)
  install(TARGETS granule_simulation DESTINATION ${CMAKE_INSTALL_BINDIR})
endif()
