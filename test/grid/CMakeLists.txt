if(NOT TARGET app_grid)
  return()
endif()
granule_add_test(grid SOURCES addresses.cpp downloads.cpp LIBRARIES app_grid NO_MPI)
