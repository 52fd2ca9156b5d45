add_library(app_report STATIC report.cpp run_section.cpp series_section.cpp stream_section.cpp)
target_link_libraries(app_report PUBLIC app_figures)
