# Pages are self-contained, so their style is compiled in.
file(READ page.css style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
file(CONFIGURE OUTPUT page_css.inc CONTENT "R\"css(@style@)css\"\n" @ONLY)

add_library(app_figures STATIC bars.cpp chart.cpp html.cpp losses.cpp)
target_include_directories(app_figures PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(app_figures PUBLIC app_common granule::measure)
