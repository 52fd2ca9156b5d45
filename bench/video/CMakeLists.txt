# OpenCV's own CMake files are in a package that brings all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/xphoto/oilpainting.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_XPHOTO_LIBRARY opencv_xphoto)
find_library(OPENCV_VIDEOIO_LIBRARY opencv_videoio)
if(NOT (TARGET granule::video AND OPENCV_INCLUDE_DIR AND OPENCV_XPHOTO_LIBRARY AND OPENCV_VIDEOIO_LIBRARY))
  message(STATUS "Granule: FFmpeg or OpenCV was not found, so the video benchmark is off")
  return()
endif()

granule_add_benchmark(video SOURCES oil_paint.cpp
  LIBRARIES granule::video hwy::hwy ${OPENCV_XPHOTO_LIBRARY} ${OPENCV_CORE_LIBRARY})
target_include_directories(bench_video SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})

add_executable(bench_video_opencv opencv_paint.cpp)
target_link_libraries(bench_video_opencv PRIVATE
  ${OPENCV_XPHOTO_LIBRARY} ${OPENCV_VIDEOIO_LIBRARY} ${OPENCV_CORE_LIBRARY})
target_include_directories(bench_video_opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
set_target_properties(bench_video_opencv PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${granule_BINARY_DIR}/bench/bin)
