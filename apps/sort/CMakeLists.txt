add_library(app_sort STATIC arguments.cpp sort.cpp)
target_link_libraries(app_sort PUBLIC app_common granule::lines)
