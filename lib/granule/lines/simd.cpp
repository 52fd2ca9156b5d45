// Only Highway's headers are used here. Its library, which has a quicksort and a dispatcher, spends
// 3 ms calibrating a timer as it loads: longer than a sort of half a megabyte takes.
#include <granule/lines/simd.hpp>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/lines/simd.cpp"
// Highway compiles this file once for each instruction set, by including it again.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::lines::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Word = std::uint64_t;
using Words = hn::CappedTag<Word, 8>;

/// A bit for each of 64 bytes, set where it is `delimiter`.
HWY_INLINE Word delimiters_in_block(const char* block, char delimiter) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  auto wanted = hn::Set(tag, static_cast<std::uint8_t>(delimiter));
  Word all = 0;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
    auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block) + lane);
    Word bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, wanted), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << lane;
  }
  return all;
}

std::size_t find_line_starts(std::string_view& text, char delimiter, const char** starts) {
  const char* block = text.data();
  const char* end = block + text.size();
  std::size_t count = 0;
  for (; block < end && count + 64 <= LineScanner::batch_size; block += 64) {
    Word bits = delimiters_in_block(block, delimiter);
    if (end - block < 64) bits &= (Word{1} << (end - block)) - 1;
    const char** next = starts + count;
    count += std::popcount(bits);
    // Noting a few too many is quicker than guessing wrongly when to stop.
    do {
      for (int each = 0; each < 8; ++each, bits &= bits - 1) {
        *next++ = block + std::countr_zero(bits) + 1;
      }
    } while (bits != 0);
  }
  text = {std::min(block, end), end};
  return count;
}

constexpr std::size_t most_to_rank = HWY_MAX_BYTES >= 64 ? 64 : 32;

/// Puts each word in its place by counting those that are smaller, with no branch to mispredict.
/// `sorted` may be the same as `words`.
void rank_words(const Word* words, std::size_t count, Word* sorted) {
  const Words tag;
  const hn::RebindToSigned<Words> signed_tag;
  const std::size_t lanes = hn::Lanes(tag);
  constexpr Word sign = Word{1} << 63;  // Before AVX-512, only signed words can be compared.
  HWY_ALIGN std::int64_t keys[most_to_rank];
  HWY_ALIGN std::int64_t ranks[most_to_rank];
  for (std::size_t first = 0; first < count; first += lanes) {
    auto flipped = hn::Xor(hn::LoadU(tag, words + first), hn::Set(tag, sign));
    hn::Store(hn::BitCast(signed_tag, flipped), signed_tag, keys + first);
  }
  for (std::size_t first = 0; first < count; first += 2 * lanes) {
    std::size_t second = first + lanes < count ? first + lanes : first;
    auto these = hn::Load(signed_tag, keys + first);
    auto those = hn::Load(signed_tag, keys + second);
    auto below_these = hn::Zero(signed_tag);
    auto below_those = hn::Zero(signed_tag);
    for (std::size_t index = 0; index < count; ++index) {
      auto other = hn::Set(signed_tag, keys[index]);
      below_these = hn::Sub(below_these, hn::VecFromMask(signed_tag, hn::Lt(other, these)));
      below_those = hn::Sub(below_those, hn::VecFromMask(signed_tag, hn::Lt(other, those)));
    }
    hn::Store(below_these, signed_tag, ranks + first);
    hn::Store(below_those, signed_tag, ranks + second);
  }
  for (std::size_t index = 0; index < count; ++index) sorted[ranks[index]] = keys[index] ^ sign;
}

/// The median of three different words, `step` apart. With `std::min` and `std::max`, GCC would
/// branch.
HWY_INLINE Word median(const Word* words, std::size_t step) {
  const Word first = words[0];
  const Word second = words[step];
  const Word third = words[2 * step];
  auto if_between = [](Word word, Word one, Word other) {
    return word & -Word{(one < word) != (other < word)};
  };
  return if_between(first, second, third) | if_between(second, first, third) |
         if_between(third, first, second);
}

/// For each set of lanes, those lanes and then the others, in a half byte each. Highway's
/// `Compress` has such a table too, but GCC copies that one to the stack on every call.
constexpr auto lane_orders = [] {
  std::array<Word, 256> orders{};
  for (std::size_t set = 0; set < orders.size(); ++set) {
    for (Word turn = 0, shift = 0; turn < 16; ++turn) {
      if ((set >> turn % 8 & 1) != turn / 8)
        orders[set] |= turn % 8 << std::exchange(shift, shift + 4);
    }
  }
  return orders;
}();

/// Copies the words below a pivot to the front of `to` and the rest to its back. Returns the cut.
std::size_t partition_words(const Word* HWY_RESTRICT from, std::size_t count,
                            Word* HWY_RESTRICT to) {
  const Words tag;
  const std::size_t lanes = hn::Lanes(tag);
  const std::size_t step = count / 9;
  const Word medians[] = {median(from, 3 * step), median(from + step, 3 * step),
                          median(from + 2 * step, 3 * step)};
  const auto pivot = hn::Set(tag, median(medians, 1));
  const auto shifts = hn::ShiftLeft<2>(hn::Iota(tag, 0));

  // Each vector goes to both ends of the gap, and what is wrong in either is overwritten later.
  std::size_t cut = 0;
  std::size_t gap = count;
  auto place = [&](std::size_t used) HWY_ATTR {
    auto words = hn::LoadU(tag, from + count - gap);
    std::uint8_t lower[8];
    hn::StoreMaskBits(tag, hn::Lt(words, pivot), lower);
    const unsigned unused =
        (1U << lanes) - (1U << used);  // They go between the lower and the rest.
    auto order = hn::Shr(hn::Set(tag, lane_orders[lower[0] | unused]), shifts);
    auto parted =
        hn::TableLookupLanes(words, hn::IndicesFromVec(tag, hn::And(order, hn::Set(tag, 7))));
    hn::StoreU(parted, tag, to + cut);
    hn::StoreU(parted, tag, to + cut + gap - lanes);
    cut += std::popcount(lower[0] & ~unused);
    gap -= used;
  };
  place(count % lanes);
  while (gap > 0) place(lanes);
  return cut;
}

/// Moves the words to and fro between two arrays, and leaves them in `sorted`, which is either.
void quicksort(Word* from, Word* to, std::size_t count, Word* sorted, std::size_t levels) {
  if (count <= most_to_rank) return rank_words(from, count, sorted);
  if (levels == 0) {  // The pivots have been bad too often.
    std::sort(from, from + count);
    std::memmove(sorted, from, count * sizeof(Word));
    return;
  }
  std::size_t cut = partition_words(from, count, to);
  quicksort(to, from, cut, sorted, levels - 1);
  quicksort(to + cut, from + cut, count - cut, sorted + cut, levels - 1);
}

void sort_words(std::span<Word> words, Word* spare) {
  quicksort(words.data(), spare, words.size(), words.data(), 2 * std::bit_width(words.size()));
}

}  // namespace granule::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::lines {

std::vector<InnerLoops> InnerLoops::supported() {
  std::vector<InnerLoops> all;
#if HWY_TARGETS & HWY_AVX3
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    all.push_back({N_AVX3::find_line_starts, N_AVX3::sort_words});
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("fma")) {
    all.push_back({N_AVX2::find_line_starts, N_AVX2::sort_words});
  }
#endif
#if HWY_TARGETS & HWY_SSSE3
  if (__builtin_cpu_supports("ssse3")) {
    all.push_back({N_SSSE3::find_line_starts, N_SSSE3::sort_words});
  }
#endif
  all.push_back({HWY_STATIC_DISPATCH(find_line_starts), HWY_STATIC_DISPATCH(sort_words)});
  return all;
}

}  // namespace granule::lines
#endif
