#pragma once

// A fuzzer is a file NAME.cpp with a function `fuzz::NAME(std::string_view input)`.

#include <sys/mman.h>

#include <cstdlib>
#include <granule/files/file.hpp>

namespace fuzz {

inline void require(bool condition) {
  if (!condition) std::abort();
}

/// An empty file that is never on a disk.
inline granule::files::File file_in_memory() { return {::memfd_create("fuzz", 0), "the file"}; }

}  // namespace fuzz
