#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grid/address.hpp"
#include "grid/client.hpp"

namespace app::host {

inline constexpr std::uint64_t mebibyte = 1 << 20;
/// Neither downloads nor a run's files may take a disk's last bytes.
inline constexpr std::uint64_t disk_reserve = 256 * mebibyte;

/// What a run may use. Sizes are in bytes.
struct Allowance {
  std::uint64_t memory = 0;
  /// For its files; 0 puts them on the disk, in `scratch_folder`.
  std::uint64_t scratch_in_memory = 0;
  std::string scratch_folder;
  /// Threads count too.
  std::uint64_t processes = 0;
  /// Folders that it may read, besides the system's.
  std::vector<std::string> folders;
};

/// What the command line of `granule host` asks for.
struct Settings {
  grid::Access joining;
  std::string name;
  /// "" leaves the choice to `StateFolder`.
  std::string state;
  /// For MPI; "" for the one from which this machine reaches the manager.
  std::string address;
  bool allow_public = false;
  grid::DownloadRules downloads;
  std::uint64_t cache = 20'480 * mebibyte;
  Allowance allowance;

  std::string cache_folder() const { return state + "/cache"; }
};

/// Erases the join string from `argv`, where `ps` would show it. Returns nothing if it has answered
/// --help or --version. Throws `UsageError`.
std::optional<Settings> parse_settings(int argc, char** argv);

}  // namespace app::host
