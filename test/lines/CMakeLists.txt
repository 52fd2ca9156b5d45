if(NOT TARGET app_sort)
  return()
endif()

add_library(test_sort_trials STATIC trials.cpp)
target_include_directories(test_sort_trials PUBLIC ${granule_SOURCE_DIR}/test)
target_link_libraries(test_sort_trials PUBLIC app_sort)

granule_add_test(lines SOURCES inner_loops.cpp like_gnu.cpp limits.cpp USES lines NO_MPI
  LIBRARIES test_sort_trials)
granule_add_test(lines_across SOURCES across.cpp USES lines LIBRARIES test_sort_trials)
