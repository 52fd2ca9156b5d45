#pragma once

#include <cstdint>
#include <functional>
#include <granule/files/file.hpp>
#include <granule/lines/buffer.hpp>
#include <vector>

namespace granule::lines {

/// Takes bytes, in order. It is called by one thread at a time, but not always by the same one.
using Sink = std::function<void(std::string_view bytes)>;

/// Consecutive bytes in a file, or in padded memory.
struct Extent {
  const files::File* file = nullptr;
  const char* memory = nullptr;
  std::uint64_t offset = 0;  ///< From the start of the file, or from `memory`.
  std::uint64_t size = 0;
  bool is_spooled = false;  ///< Then the bytes are a copy of ours, which may be overwritten.

  /// Only for one that is spooled.
  void overwrite(std::string_view bytes) const;
};

/// Bytes that lie in any number of extents, which it does not own. Threads may read it at once.
class Text {
 public:
  Text() = default;
  explicit Text(const Extent& extent) { append(extent); }

  void append(const Extent& extent);
  void append(const Text& text);

  std::uint64_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  const std::vector<Extent>& extents() const { return extents_; }
  /// The bytes from `begin` to `end`.
  Text slice(std::uint64_t begin, std::uint64_t end) const;

  /// Fills `into` from `offset`. Throws if a file has shrunk.
  void read(std::uint64_t offset, std::span<char> into) const;
  /// The bytes from `begin` to `end`, if they lie together in memory, or else null.
  const char* in_memory(std::uint64_t begin, std::uint64_t end) const;
  /// Those bytes, padded: where they lie if possible, or else in `spare`.
  std::string_view view(std::uint64_t begin, std::uint64_t end, Buffer& spare) const;
  /// Passes all the bytes to `sink`, at most `block_size` at a time.
  void copy_to(const Sink& sink, std::size_t block_size) const;

  /// Frees the memory of what is spooled, which must not be read again. The output can then have
  /// it.
  void discard() const;

  /// The place after the first `delimiter` at or after `from`, or else the end.
  std::uint64_t after_next(char delimiter, std::uint64_t from) const;
  /// The place after the last `delimiter` from `begin` to `end`, or else `begin`.
  std::uint64_t after_last(char delimiter, std::uint64_t begin, std::uint64_t end) const;

 private:
  template <class Visit>
  void for_each_part(std::uint64_t begin, std::uint64_t end, Visit visit) const;

  std::vector<Extent> extents_;
  std::vector<std::uint64_t> ends_;
};

/// Throws the error for input that is not what it was when first seen.
[[noreturn]] void throw_changed(std::string_view subject);

}  // namespace granule::lines
