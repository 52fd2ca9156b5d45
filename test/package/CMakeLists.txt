foreach(way find_package FetchContent pkg-config)
  granule_add_command_test(package.${way}
    ${CMAKE_CURRENT_SOURCE_DIR}/check ${way} ${granule_SOURCE_DIR} ${granule_BINARY_DIR})
endforeach()

# Built here too, so that it is linted.
add_library(package_consumer OBJECT consumer/main.cpp)
target_link_libraries(package_consumer PRIVATE granule::granule)
