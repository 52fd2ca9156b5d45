if(NOT GRANULE_VIDEO)
  return()
endif()
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(FFmpeg QUIET IMPORTED_TARGET GLOBAL
    libavformat>=59.27 libavcodec>=59.37 libavutil>=57.28 libswscale libswresample)
endif()
if(NOT FFmpeg_FOUND)
  message(STATUS "Granule: FFmpeg 5.1 or later was not found, so video and `granule paint` are off")
  return()
endif()

granule_add_module(video
  SOURCES converter.cpp demuxer.cpp description.cpp destination.cpp encoder_settings.cpp ffmpeg.cpp
          frame.cpp framing.cpp muxer.cpp oil_paint.cpp paint_float_sums.cpp paint_strips.cpp
          picture_writer.cpp reader.cpp sound_writer.cpp thumbnail.cpp writer.cpp ycbcr.cpp
  USES stream files
  PRIVATE PkgConfig::FFmpeg hwy::hwy fmt::fmt)
# Highway has these files include themselves, once for each instruction set.
set_source_files_properties(paint_strips.cpp ycbcr.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
