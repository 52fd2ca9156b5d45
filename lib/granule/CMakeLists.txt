# One folder for each module, the lowest first.
foreach(module core measure channel model sort files lines stream video)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${module}/CMakeLists.txt)
    add_subdirectory(${module})
  endif()
endforeach()
