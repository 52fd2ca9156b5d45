#pragma once

#include <granule/files/file.hpp>
#include <string>

namespace granule::files {

/// The new contents of a path. They are written to a draft beside it, which `commit` puts in its
/// place in one step; until then the old file is untouched, and can be read.
///
/// The draft has no name where the file system allows that. A symbolic link is followed, and the
/// file keeps its mode, its access list and, if this user may give it away, its owner. If it cannot
/// keep its group, its mode is narrowed so that nobody gains access. A device or a pipe cannot be
/// replaced, so it is written directly. A writable file that cannot be replaced (its folder is
/// read-only, it is a mount point, or it is named as /dev/fd/N) is overwritten by `commit`.
class Replacement {
 public:
  /// Throws `std::system_error` at once if `path` cannot be written.
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  /// Discards a draft that was not committed.
  ~Replacement();

  /// Where to write.
  const File& file() const { return file_; }
  /// Whether `file()` is a draft: a regular file, at first empty, open to read, write and seek.
  bool is_draft() const { return !target_.empty(); }
  /// The draft's hidden name, or "" while it has none. A process that is killed leaves it behind.
  const std::string& draft_name() const { return draft_name_; }
  /// Gives the draft a hidden name, for other machines to open. Returns "" if it cannot have one.
  const std::string& name_draft();
  /// Makes the draft the file at the path.
  void commit();

 private:
  void create_draft(mode_t mode);
  void overwrite_target() const;

  std::string target_;
  std::string draft_name_;
  bool is_beside_target_ = true;
  File file_;
};

}  // namespace granule::files
