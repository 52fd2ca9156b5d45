#pragma once

// Reads what the kernel says of the machine, and of a sandbox's processes.

#include <cstdint>
#include <filesystem>
#include <string>

namespace app::host {

/// A file such as /proc/meminfo, whose lines are "name: value". One that is gone has no lines.
class ProcFile {
 public:
  explicit ProcFile(const std::filesystem::path& path);

  /// The first value with this name, or "".
  std::string text(std::string_view name) const;
  /// The same as a number, or 0.
  double number(std::string_view name) const;
  /// The same for a size, which the kernel gives in KiB.
  std::uint64_t bytes(std::string_view name) const;

 private:
  std::string lines_;
};

/// The bytes that the processes listed in `proc` hold, apart from files that the kernel can drop.
std::uint64_t memory_in_use(const std::filesystem::path& proc);

}  // namespace app::host
