cmake_minimum_required(VERSION 3.25)
project(particles LANGUAGES C)

find_package(granule REQUIRED)
add_executable(particles particles.c)
target_link_libraries(particles PRIVATE granule::c)
