#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace granule::lines {

/// How far past the end of a line or a key the engine reads, and past a buffer's end it writes, so
/// that short lines need no loop. Every `Buffer` has this much to spare.
inline constexpr std::size_t padding = 64;

// Classes of bytes in the C locale. A newline can be inside a line only with -z.
constexpr bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr char to_upper(char byte) {
  return byte >= 'a' && byte <= 'z' ? static_cast<char>(byte - 'a' + 'A') : byte;
}
constexpr bool is_letter(char byte) { return to_upper(byte) >= 'A' && to_upper(byte) <= 'Z'; }

/// The first byte in [at, end) that fails `test`, or `end`.
template <class Test>
const char* skip_while(const char* at, const char* end, Test test) {
  while (at < end && test(*at)) ++at;
  return at;
}

/// Converts to and from the byte order in which words compare as their bytes do.
inline std::uint64_t big_endian(std::uint64_t word) {
  return std::endian::native == std::endian::big ? word : __builtin_bswap64(word);
}

/// Eight bytes as a number, the first on top.
inline std::uint64_t load_word(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return big_endian(word);
}

/// A word with ones in its first `count` bytes, for a count from 0 to 8.
inline std::uint64_t first_bytes(std::size_t count) {
  return ~(~std::uint64_t{0} >> (4 * count) >> (4 * count));
}

/// The eight bytes of a padded `key` from `depth`, with zeros past its end.
inline std::uint64_t word_at(std::string_view key, std::size_t depth) {
  std::size_t start = std::min(depth, key.size());
  return load_word(key.data() + start) & first_bytes(std::min<std::size_t>(key.size() - start, 8));
}

/// A word whose bytes are all `byte`.
constexpr std::uint64_t repeat(std::uint64_t byte) { return byte * 0x0101010101010101; }

/// The top bit of each byte of `word` that is at least `bound`, which is at most 0x80.
inline std::uint64_t at_least(std::uint64_t word, std::uint64_t bound) {
  return (((word | repeat(0x80)) - repeat(bound)) | word) & repeat(0x80);
}

/// The first byte of the padded range [at, end) whose top bit is set in `mark(word)`, or `end`.
/// Fields are too short for memchr, and too uneven for a loop over bytes.
template <class Mark>
const char* find_marked(const char* at, const char* end, Mark mark) {
  for (; at < end; at += 8) {
    if (std::uint64_t marks = mark(load_word(at)) & repeat(0x80)) {
      return std::min(at + std::countl_zero(marks) / 8, end);
    }
  }
  return end;
}

/// The top bit of each byte of `word` that is `byte`, among other bits.
inline std::uint64_t equal_to(std::uint64_t word, char byte) {
  return ~at_least(word ^ repeat(static_cast<unsigned char>(byte)), 1);
}

/// The top bit of each byte of `word` that is not a digit.
inline std::uint64_t other_than_digits(std::uint64_t word) {
  return at_least(word ^ repeat('0'), 10);
}

/// The first byte of the padded range [at, end) that is not a digit, or `end`.
inline const char* skip_digits(const char* at, const char* end) {
  return find_marked(at, end, [](std::uint64_t word) { return other_than_digits(word); });
}

/// Copies `size` bytes between padded places, and may overwrite the padding after them.
inline void copy_padded(char* to, const char* from, std::size_t size) {
  std::memcpy(to, from, padding);
  if (size > padding) std::memcpy(to + padding, from + padding, size - padding);
}

}  // namespace granule::lines
