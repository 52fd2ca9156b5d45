add_library(app_sort STATIC arguments.cpp sort.cpp steps.cpp)
target_link_libraries(app_sort PUBLIC app_common granule::lines)

add_executable(granule_sort_command ranks_main.cpp)
set_target_properties(granule_sort_command PROPERTIES OUTPUT_NAME granule-sort)
target_link_libraries(granule_sort_command PRIVATE app_sort)
install(TARGETS granule_sort_command)
