#pragma once

#include <cstdint>
#include <granule/files/file.hpp>
#include <string>
#include <vector>

namespace granule::lines {

/// Tells another rank how to open a file that this one has open, and how to be sure that it is the
/// same file and not one of the same name.
struct SharedFile {
  /// Stands for no file.
  SharedFile() = default;
  /// For a regular `file`, which other machines may find at `path` unless that is "".
  SharedFile(const files::File& file, const std::string& path);

  /// Opens it with the `flags` of open(2), or returns no file. Another machine tries only if the
  /// user says that it `shares_files`.
  files::File open(int flags, bool shares_files) const;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & label & paths & machine & device & inode & size & modified;
  }

  std::string label;
  std::vector<std::string> paths;
  std::string machine;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified = 0;  ///< In nanoseconds.
};

}  // namespace granule::lines
