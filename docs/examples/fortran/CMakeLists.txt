cmake_minimum_required(VERSION 3.25)
project(particles LANGUAGES Fortran)

find_package(MPI REQUIRED COMPONENTS Fortran)
find_package(granule REQUIRED)
add_executable(particles particles.f90)
target_link_libraries(particles PRIVATE granule::fortran MPI::MPI_Fortran)
