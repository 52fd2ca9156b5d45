#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace granule::files {

/// Throws `std::system_error` for `errno`, as in "cannot read 'data.txt': Is a directory".
[[noreturn]] void throw_system_error(std::string_view action, std::string_view subject);

/// A path as messages show it: in quotes, and on one line whatever its bytes.
std::string in_quotes(std::string_view path);

/// Owns a file descriptor. Every failure throws `std::system_error` with the file's label.
class File {
 public:
  /// No file.
  File() = default;
  /// Takes over `descriptor`, which messages call `label`.
  File(int descriptor, std::string label);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  /// Opens `path` with the `flags` of open(2).
  static File open(const std::string& path, int flags);
  /// A descriptor of its own for standard input.
  static File standard_input();
  /// A descriptor of its own for standard output.
  static File standard_output();
  /// A new file in `folder` that only this user can read. It has no name, so it vanishes with its
  /// descriptor, however the process ends.
  static File temporary(const std::string& folder);

  /// Whether there is a file.
  explicit operator bool() const { return descriptor_ >= 0; }
  /// The descriptor, which stays this object's to close.
  int descriptor() const { return descriptor_; }
  /// What messages call the file.
  const std::string& label() const { return label_; }
  /// The result of fstat(2).
  struct stat status() const;

  /// Fills `into` from the current position, and returns the count, which is short only at the end.
  std::size_t read(std::span<char> into) const;
  /// The same from `offset`. Threads may call it at once.
  std::size_t read_at(std::uint64_t offset, std::span<char> into) const;
  /// Writes all of `bytes` at the current position.
  void write(std::string_view bytes) const;
  /// Writes all of `bytes` at `offset`. Threads may call it at once.
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  /// If this is a pipe, asks for a larger buffer, so that its two ends wait for each other less.
  void widen_pipe() const;
  /// Throws if a write has failed since it returned, as it can on a network file system.
  void flush() const;

 private:
  int descriptor_ = -1;
  std::string label_;
};

/// The folder for temporary files: $TMPDIR, or else /tmp.
std::string temporary_folder();

}  // namespace granule::files
