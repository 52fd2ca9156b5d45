#pragma once

#include <granule/lines/block.hpp>
#include <span>

namespace granule::lines {

/// Collects a window of an encoded key: what follows its first `skip` bytes and fits in `room`. So
/// a key of any length can be examined in bounded memory. The room must be followed by `padding`.
class KeyWriter {
 public:
  KeyWriter(std::span<char> room, std::size_t skip)
      : begin_(room.data()), at_(begin_), limit_(begin_ + room.size()), skip_(skip) {}

  /// Turns the order of what is written from now on the other way round, if `condition` holds.
  void invert_if(bool condition) { mask_ ^= -static_cast<std::uint64_t>(condition); }

  /// Writes the first `count` bytes of `word`.
  void put_first(std::uint64_t word, std::size_t count) {
    word = big_endian(word ^ mask_);
    std::memcpy(at_, &word, sizeof word);
    advance(count);
  }

  void put_first(Block block, std::size_t count) {
    block ^= static_cast<unsigned char>(mask_);
    std::memcpy(at_, &block, sizeof block);
    advance(count);
  }

  void put(std::uint64_t byte) { put_first(byte << 56, 1); }

  /// Writes a count, such that larger counts come later: one byte below `most_in_a_byte`, or nine.
  void put_count(std::uint64_t count, std::uint64_t base = 0) {
    put(std::min<std::uint64_t>(base + count, most_in_a_byte));
    if (base + count >= most_in_a_byte) put_first(count, 8);
  }

  /// Writes padded `bytes` as they are, never inverted.
  void append(std::string_view bytes) {
    if (skip_ > 0) {
      slide();
      std::size_t skipped = std::min(skip_, bytes.size());
      bytes.remove_prefix(skipped);
      skip_ -= skipped;
    }
    std::size_t count = std::min<std::size_t>(bytes.size(), limit_ - at_);
    copy_padded(at_, bytes.data(), count);
    at_ += count;
  }

  /// Whether all that is written from now on will be dropped.
  bool is_full() const { return at_ == limit_ && skip_ == 0; }

  /// The window, which fills the room unless the key ends inside it.
  std::string_view finish() {
    if (skip_ > 0) slide();
    return {begin_, at_};
  }

 private:
  static constexpr std::uint64_t most_in_a_byte = 0xff;

  void advance(std::size_t count) {
    at_ += count;
    if (at_ > limit_) [[unlikely]] {
      slide();
    }
  }

  /// Drops what lies before the window or after it.
  [[gnu::always_inline]] void slide() {
    std::size_t dropped = std::min<std::size_t>(skip_, at_ - begin_);
    if (dropped > 0) std::memmove(begin_, begin_ + dropped, at_ - begin_ - dropped);
    skip_ -= dropped;
    at_ = std::min(at_ - dropped, limit_);
  }

  char* begin_;
  char* at_;
  char* limit_;
  std::size_t skip_;
  std::uint64_t mask_ = 0;
};

}  // namespace granule::lines
