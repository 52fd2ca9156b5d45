cmake_minimum_required(VERSION 3.25)
project(vignette LANGUAGES CXX)

find_package(granule REQUIRED)
granule_add_stage(vignette vignette.cpp LIBRARIES granule::video)
