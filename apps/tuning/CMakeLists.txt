add_library(app_tuning STATIC tuning.cpp)
target_link_libraries(app_tuning PUBLIC app_common granule::core)
