# `cpack` makes one Debian package, with the programs, the library and the manual.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Granule's maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "A C++20 library, with C and Fortran bindings, for host-and-agent computations,
distributed sorts and pipelines; and the granule command, which sorts text,
profiles MPI programs and runs pipelines on lent machines.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# What the programs start, and what a program that uses the headers needs.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin bubblewrap libopenmpi-dev libboost-dev
  libboost-context-dev libboost-serialization-dev libfmt-dev libhwy-dev nlohmann-json3-dev)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS g++ cmake make pkg-config ca-certificates gnuplot-nox
  libsimgrid-dev libavcodec-dev libavformat-dev libavutil-dev libswscale-dev libswresample-dev)
include(CPack)
