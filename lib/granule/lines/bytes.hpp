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

/// Copies `size` bytes between padded places, and may overwrite the padding after them.
inline void copy_padded(char* to, const char* from, std::size_t size) {
  std::memcpy(to, from, padding);
  if (size > padding) std::memcpy(to + padding, from + padding, size - padding);
}

}  // namespace granule::lines
