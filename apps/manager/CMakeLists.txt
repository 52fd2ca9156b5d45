find_package(SQLite3 3.35 QUIET)
if(NOT TARGET app_grid OR NOT SQLite3_FOUND)
  message(STATUS "Granule: libcurl, OpenSSL or SQLite was not found, so `granule manager` is off")
  return()
endif()
find_package(OpenSSL REQUIRED)

# Beast, Asio and OpenSSL's TLS are compiled here alone.
add_library(app_http STATIC certificate.cpp connections.cpp http.cpp server.cpp)
target_link_libraries(app_http PUBLIC app_grid Boost::headers Threads::Threads PRIVATE OpenSSL::SSL)

add_library(app_manager STATIC
  archive.cpp catalog.cpp code_server.cpp database.cpp door.cpp host_routes.cpp hosts.cpp live.cpp
  local_hosts.cpp manifest.cpp output_name.cpp pipeline.cpp placement.cpp run.cpp runs.cpp
  user_routes.cpp)
target_link_libraries(app_manager PUBLIC app_http PRIVATE app_console granule::measure SQLite::SQLite3)

add_executable(granule_manager main.cpp)
set_target_properties(granule_manager PROPERTIES OUTPUT_NAME granule-manager)
target_link_libraries(granule_manager PRIVATE app_manager)
install(TARGETS granule_manager)
granule_compile_quickly(app_http app_manager granule_manager)
