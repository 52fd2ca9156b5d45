# What a build needs, from conda-forge. Only the tests need catch2.
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - fortran-compiler
  - cmake
  - ninja
  - pkg-config
  - openmpi
  - libboost-devel
  - fmt
  - libhwy
  - nlohmann_json
  - catch2
