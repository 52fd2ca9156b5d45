#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace granule::lines {

/// What this process may use.
struct Machine {
  /// Reads the system's limits. Only tests give another `root` for /proc and /sys.
  explicit Machine(const std::filesystem::path& root = "/");

  std::uint64_t free_memory;    ///< Of the machine, or of the tightest control group around us.
  std::uint64_t address_space;  ///< This process's own limit.
  std::size_t cores;            ///< Of the machine, or the control group's quota.
  std::size_t own_cores;        ///< Those that this process is bound to.
  std::size_t open_files;
};

/// The size of the machine's memory.
std::uint64_t physical_memory();

/// A name that only the processes of this machine share.
std::string machine_name();

}  // namespace granule::lines
