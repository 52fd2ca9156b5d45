#pragma once

#include <cstdint>
#include <filesystem>

#include "host/descriptors.hpp"
#include "host/settings.hpp"

namespace app::host {

/// Where a run writes its files: a folder on the host's disk, which goes with this object, or the
/// memory that the owner has set aside.
class Scratch {
 public:
  explicit Scratch(const Allowance& allowance);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Empty if the files are in memory.
  const std::filesystem::path& folder() const { return folder_; }
  /// The bytes that the run may write.
  std::uint64_t room() const { return room_; }
  /// Throws `Failure` if the run has taken too much. `within` is any file of the run's.
  void check(const File& within) const;

 private:
  std::filesystem::path folder_;
  std::uint64_t room_;
  /// What the run must leave free on the disk.
  std::uint64_t reserved_bytes_ = 0;
  std::uint64_t reserved_files_ = 0;
};

/// Removes `folder`, whatever a run has made of it.
void remove_scratch(const std::filesystem::path& folder);

}  // namespace app::host
