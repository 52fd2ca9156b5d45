#pragma once

#include <cstdint>
#include <functional>
#include <granule/lines/ordering.hpp>
#include <string>
#include <vector>

namespace granule::lines {

/// Hears that `done` bytes of a `stage` are done, out of `total`, which is 0 if it is not known.
/// Each stage begins with a call for 0 bytes. Several threads may call it at once.
using Progress =
    std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)>;

/// What to sort, in which order, and with what means.
struct Job {
  /// Paths, with "-" for standard input. A last line that lacks its delimiter is given one.
  std::vector<std::string> inputs;
  Ordering ordering;
  /// The limit on each process's buffers, in bytes. With 0, the processes of a machine share half
  /// of the memory that it and their control group have free.
  std::size_t memory = 0;
  /// The most threads in each process. With 0, the processes of a machine share its cores.
  std::size_t threads = 0;
  /// Where temporary files go, in turn. With none: $TMPDIR, or else /tmp.
  std::vector<std::string> temporary_folders;
  /// May be empty.
  Progress progress;
};

}  // namespace granule::lines
