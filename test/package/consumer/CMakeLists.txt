cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

if(GRANULE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(granule GIT_REPOSITORY ${GRANULE_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(granule)
else()
  find_package(granule REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE granule::granule)

granule_add_stage(lengths lengths.cpp)
