if(TARGET granule::profile)
  granule_add_benchmark(profile SOURCES calls.cpp LIBRARIES granule::profile ${CMAKE_DL_LIBS})
endif()
