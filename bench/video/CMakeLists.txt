# OpenCV's own CMake files are in a package that brings all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/xphoto/oilpainting.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_XPHOTO_LIBRARY opencv_xphoto)
if(NOT (TARGET granule::video AND OPENCV_INCLUDE_DIR AND OPENCV_XPHOTO_LIBRARY))
  message(STATUS "Granule: FFmpeg or OpenCV was not found, so the video benchmark is off")
  return()
endif()

granule_add_benchmark(video SOURCES oil_paint.cpp
  LIBRARIES granule::video hwy::hwy ${OPENCV_XPHOTO_LIBRARY} ${OPENCV_CORE_LIBRARY})
target_include_directories(bench_video SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
