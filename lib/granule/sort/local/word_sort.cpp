#include <granule/sort/local/word_sort.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include <hwy/contrib/sort/vqsort.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/sort/local/word_sort.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::sorting::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Word = std::uint64_t;
using Counter = std::uint32_t;

constexpr int max_digit_bits = 11;
constexpr std::size_t insertion_limit = 6;
constexpr std::size_t ranking_limit = HWY_TARGET <= HWY_AVX3 ? 64 : 32;

WordRange range_of(const Word* words, std::size_t count) {
  const hn::ScalableTag<Word> d;
  const std::size_t lanes = hn::Lanes(d);
  WordRange range{words[0], words[0]};
  std::size_t i = 0;
  if (count >= 4 * lanes) {
    auto low = hn::Set(d, words[0]);
    auto high = low;
    for (; i + 2 * lanes <= count; i += 2 * lanes) {
      const auto a = hn::LoadU(d, words + i);
      const auto b = hn::LoadU(d, words + i + lanes);
      low = hn::Min(low, hn::Min(a, b));
      high = hn::Max(high, hn::Max(a, b));
    }
    range = {hn::GetLane(hn::MinOfLanes(d, low)), hn::GetLane(hn::MaxOfLanes(d, high))};
  }
  for (; i < count; ++i) range = {std::min(range.min, words[i]), std::max(range.max, words[i])};
  return range;
}

void sort_by_insertion(Word* words, std::size_t count) {
  for (std::size_t i = 1; i < count; ++i) {
    Word carried = words[i];
    for (std::size_t j = 0; j < i; ++j) {
      const Word resident = words[j];
      words[j] = std::min(resident, carried);
      carried = std::max(resident, carried);
    }
    words[i] = carried;
  }
}

/// Counts the words below each word: quadratic, but a vector at a time and with no branch to miss.
void sort_by_ranking(Word* words, std::size_t count) {
  const hn::CappedTag<std::int64_t, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  constexpr Word sign = Word{1} << 63;
  HWY_ALIGN std::int64_t keys[ranking_limit] = {};
  HWY_ALIGN std::int64_t ranks[ranking_limit];
  for (std::size_t i = 0; i < count; ++i) keys[i] = static_cast<std::int64_t>(words[i] ^ sign);
  for (std::size_t i = 0; i < count; i += 2 * lanes) {
    const auto first = hn::Load(d, keys + i);
    const auto second = hn::Load(d, keys + i + lanes);
    auto first_rank = hn::Zero(d);
    auto second_rank = hn::Zero(d);
    for (std::size_t j = 0; j < count; ++j) {
      const auto other = hn::Set(d, keys[j]);
      first_rank = hn::Sub(first_rank, hn::VecFromMask(d, hn::Lt(other, first)));
      second_rank = hn::Sub(second_rank, hn::VecFromMask(d, hn::Lt(other, second)));
    }
    hn::Store(first_rank, d, ranks + i);
    hn::Store(second_rank, d, ranks + i + lanes);
  }
  std::uint8_t equals[ranking_limit] = {};
  for (std::size_t i = 0; i < count; ++i) {
    words[ranks[i] + equals[ranks[i]]++] = static_cast<Word>(keys[i]) ^ sign;
  }
}

/// Some bits of a word's distance from the least word.
struct Digit {
  Word min;
  int shift;
  Word mask;

  Word of(Word word) const { return ((word - min) >> shift) & mask; }
};

/// Sorts stably by a digit, given how often each value of it occurs. Leaves where each one ends.
HWY_NOINLINE void scatter(const Word* HWY_RESTRICT from, std::size_t count, Digit digit,
                          Counter* HWY_RESTRICT counts, Word* HWY_RESTRICT to) {
  Counter start = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i <= digit.mask; ++i) start += std::exchange(counts[i], start);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) to[counts[digit.of(from[i])]++] = from[i];
}

HWY_NOINLINE void count_digits(const Word* words, std::size_t count, Digit low, int low_bits,
                               Counter* low_counts, Counter* high_counts) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const Word digits = (words[i] - low.min) >> low.shift;
    ++low_counts[digits & low.mask];
    ++high_counts[digits >> low_bits];
  }
}

/// How many pairs of words share a digit.
Word sharing_pairs(const Counter* counts, Digit digit) {
  Word pairs = 0;
  for (std::size_t i = 0; i <= digit.mask; ++i) pairs += Word{counts[i]} * counts[i];
  return pairs;
}

/// The first position from `i` on whose word is less than the one before, or `count`.
std::size_t next_descent(const Word* words, std::size_t i, std::size_t count) {
  const hn::ScalableTag<Word> d;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
    const auto falls = hn::Lt(hn::LoadU(d, words + i), hn::LoadU(d, words + i - 1));
    if (!hn::AllFalse(d, falls)) return i + hn::FindFirstTrue(d, falls);
  }
  while (i < count && words[i] >= words[i - 1]) ++i;
  return std::min(i, count);
}

/// Radix passes order the words by enough of their highest bits to leave few ties, and only runs
/// of ties that turn out to be in the wrong order are looked at again.
struct RadixSort {
  Word* words;
  Word* spare;
  std::size_t count;
  int sorted_bits;
  /// Whether crowded words may be split by their highest digit. With 512-bit vectors, quicksort
  /// is faster than that.
  bool may_split = HWY_TARGET > HWY_AVX3;

  Word* operator()(WordRange range) const {
    if (count <= ranking_limit) {
      count <= insertion_limit ? sort_by_insertion(words, count) : sort_by_ranking(words, count);
      return words;
    }
    const int open_bits = static_cast<int>(std::bit_width((range.max - range.min) >> sorted_bits));
    if (open_bits == 0) return words;
    const int count_bits = static_cast<int>(std::bit_width(count - 1));
    if (open_bits <= std::min(count_bits, max_digit_bits) + 1)
      return one_pass(range.min, open_bits);
    const int bits = std::min({open_bits, count_bits + 7, 2 * max_digit_bits});
    return two_passes(range.min, sorted_bits + open_bits - bits, bits);
  }

  Word* one_pass(Word min, int bits) const {
    const Digit digit{min, sorted_bits, (Word{1} << bits) - 1};
    Counter counts[2 << max_digit_bits];
    std::fill_n(counts, digit.mask + 1, 0);
    for (std::size_t i = 0; i < count; ++i) ++counts[digit.of(words[i])];
    scatter(words, count, digit, counts, spare);
    return spare;
  }

  Word* two_passes(Word min, int shift, int bits) const {
    const int low_bits = bits / 2;
    const Digit low{min, shift, (Word{1} << low_bits) - 1};
    const Digit high{min, shift + low_bits, (Word{1} << (bits - low_bits)) - 1};
    Counter counts[2 << max_digit_bits];
    Counter* high_counts = counts + low.mask + 1;
    std::fill(counts, high_counts + high.mask + 1, 0);
    count_digits(words, count, low, low_bits, counts, high_counts);

    const bool complete = shift == sorted_bits;
    if (!complete && (sharing_pairs(high_counts, high) >> low_bits) > count / 8) {
      return crowded(high, high_counts);
    }
    scatter(words, count, low, counts, spare);
    scatter(spare, count, high, high_counts, words);
    if (!complete) mend_ties(min, shift);
    return words;
  }

  /// For words so unevenly spread that two passes would leave many ties.
  Word* crowded(Digit high, Counter* counts) const {
    if (!may_split) {
      hwy::Sorter()(words, count, hwy::SortAscending());
      return words;
    }
    scatter(words, count, high, counts, spare);
    for (std::size_t digit = 0, first = 0; digit <= high.mask; first = counts[digit++]) {
      if (counts[digit] > first + 1) sort_run(spare + first, counts[digit] - first, words);
    }
    return spare;
  }

  void mend_ties(Word min, int shift) const {
    for (std::size_t i = 1; (i = next_descent(words, i, count)) < count;) {
      const Word digits = (words[i] - min) >> shift;
      const auto tied = [&](Word word) { return (word - min) >> shift == digits; };
      std::size_t first = i - 1;
      while (first > 0 && tied(words[first - 1])) --first;
      while (i < count && tied(words[i])) ++i;
      if (i - first == 2) {
        std::swap(words[first], words[first + 1]);
      } else {
        sort_run(words + first, i - first, spare);
      }
    }
  }

  void sort_run(Word* run, std::size_t length, Word* room) const {
    WordRange range = range_of(run, length);
    range.min = range.min >> sorted_bits << sorted_bits;
    if (RadixSort{run, room, length, sorted_bits, false}(range) != run) {
      std::copy_n(room, length, run);
    }
  }
};

Word* sort_words(Word* words, Word* spare, std::size_t count, WordRange range, int sorted_bits) {
  return RadixSort{words, spare, count, sorted_bits}(range);
}

}  // namespace granule::sorting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::sorting {

HWY_EXPORT(range_of);
HWY_EXPORT(sort_words);

WordRange range_of(const std::uint64_t* words, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(range_of)(words, count);
}

std::uint64_t* sort_words(std::uint64_t* words, std::uint64_t* spare, std::size_t count,
                          WordRange range, int sorted_bits) {
  return HWY_DYNAMIC_DISPATCH(sort_words)(words, spare, count, range, sorted_bits);
}

}  // namespace granule::sorting
#endif
