#pragma once

#include <array>
#include <granule/lines/bytes.hpp>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/// Sixteen bytes at a time, in the vector instructions that every processor has. Fields are too
/// short to repay a call chosen at run time, and too uneven for a loop over bytes.
namespace granule::lines {

using Block [[gnu::vector_size(16)]] = unsigned char;
/// What comparing blocks gives: all ones in each byte for which the comparison holds.
using Marks = decltype(Block{} == 0);

inline Block load_block(const char* at) {
  Block block;
  std::memcpy(&block, at, sizeof block);
  return block;
}

/// The place of the first marked byte, or 16.
inline std::size_t first_marked(Marks marks) {
#ifdef __SSE2__
  return __builtin_ctz(_mm_movemask_epi8(std::bit_cast<__m128i>(marks)) | 1 << sizeof marks);
#else
  auto [first, second] = std::bit_cast<std::array<std::uint64_t, 2> >(marks);
  return (std::countl_zero(big_endian(first)) +
          (first == 0 ? std::countl_zero(big_endian(second)) : 0)) /
         8;
#endif
}

/// The first byte of the padded range [at, end) that `mark(block)` marks, or `end`.
template <class Mark>
const char* find_marked(const char* at, const char* end, Mark mark) {
  for (; at < end; at += sizeof(Block)) {
    std::size_t place = first_marked(mark(load_block(at)));
    if (place < sizeof(Block)) return std::min(at + place, end);
  }
  return end;
}

/// Compares padded bytes as `std::string_view` does, with no branch on where short ones differ.
inline int compare_padded(std::string_view left, std::string_view right) {
  auto first_difference = [&](std::size_t from) {
    return first_marked(load_block(left.data() + from) != load_block(right.data() + from));
  };
  std::size_t same = first_difference(0);
  same += first_difference(sizeof(Block)) & -(same / sizeof(Block));
  const std::size_t shorter = std::min(left.size(), right.size());
  same = std::min(same, shorter);
  if (same == 2 * sizeof(Block)) return left.compare(right);
  // The end of either counts as a byte that is lower than all others.
  auto value_in = [same](std::string_view bytes) {
    return (static_cast<unsigned char>(*(bytes.data() + same)) + 1) & -int{same < bytes.size()};
  };
  return value_in(left) - value_in(right);
}

inline Marks other_than_digits(Block block) { return block - '0' > 9; }

/// The first byte of the padded range [at, end) that is not a digit, or `end`.
inline const char* skip_digits(const char* at, const char* end) {
  return find_marked(at, end, [](Block block) { return other_than_digits(block); });
}

inline Block upper_case(Block block) {
  return block ^ (std::bit_cast<Block>(block - 'a' <= 'z' - 'a') & ('a' - 'A'));
}

}  // namespace granule::lines
