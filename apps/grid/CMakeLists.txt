find_package(CURL 7.85 QUIET)
find_package(OpenSSL 3 QUIET)
if(NOT CURL_FOUND OR NOT OPENSSL_FOUND)
  message(STATUS "Granule: libcurl or OpenSSL was not found, so the grid is off")
  return()
endif()

add_library(app_grid STATIC
  address.cpp client.cpp download.cpp json.cpp secrets.cpp state_folder.cpp transfer.cpp)
target_link_libraries(app_grid
  PUBLIC app_common nlohmann_json::nlohmann_json PRIVATE CURL::libcurl OpenSSL::Crypto)
granule_compile_quickly(app_grid)
