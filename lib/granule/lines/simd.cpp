#include <hwy/contrib/sort/vqsort.h>

#include <granule/lines/simd.hpp>

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/lines/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::lines::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of 64 bytes, set where it is `delimiter`.
HWY_INLINE std::uint64_t delimiters_in_block(const char* block, char delimiter) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  auto wanted = hn::Set(tag, static_cast<std::uint8_t>(delimiter));
  std::uint64_t all = 0;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(tag)) {
    auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(block) + lane);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(bytes, wanted), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << lane;
  }
  return all;
}

/// Notes the place after each delimiter, and takes what it has scanned off `text`.
std::size_t find_line_starts(std::string_view& text, char delimiter, const char** starts) {
  const char* block = text.data();
  const char* end = block + text.size();
  std::size_t count = 0;
  for (; block < end && count + 64 <= LineScanner::batch_size; block += 64) {
    std::uint64_t bits = delimiters_in_block(block, delimiter);
    if (end - block < 64) bits &= (std::uint64_t{1} << (end - block)) - 1;
    const char** next = starts + count;
    count += std::popcount(bits);
    // Noting a few too many is quicker than guessing wrongly when to stop.
    do {
      for (int each = 0; each < 4; ++each, bits &= bits - 1) {
        *next++ = block + std::countr_zero(bits) + 1;
      }
    } while (bits != 0);
  }
  text = {std::min(block, end), end};
  return count;
}

constexpr std::size_t most_to_rank = HWY_MAX_BYTES >= 64 ? 64 : 32;

/// Puts each word in its place by counting those that are smaller, with no branch to mispredict.
bool sort_few_words(std::uint64_t* words, std::size_t count) {
  if (count > most_to_rank) return false;
  const hn::CappedTag<std::uint64_t, 8> tag;
  std::uint64_t copy[most_to_rank];
  std::uint64_t ranks[most_to_rank];
  for (std::size_t first = 0; first < count; first += hn::Lanes(tag)) {
    auto these = hn::LoadU(tag, words + first);
    auto smaller = hn::Zero(tag);
    for (std::size_t other = 0; other < count; ++other) {
      smaller = hn::Sub(smaller, hn::VecFromMask(tag, hn::Lt(hn::Set(tag, words[other]), these)));
    }
    hn::StoreU(these, tag, copy + first);
    hn::StoreU(smaller, tag, ranks + first);
  }
  for (std::size_t index = 0; index < count; ++index) words[ranks[index]] = copy[index];
  return true;
}

}  // namespace granule::lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::lines {

HWY_EXPORT(find_line_starts);
HWY_EXPORT(sort_few_words);

bool LineScanner::advance() {
  starts_[0] = starts_[size_];
  size_ = HWY_DYNAMIC_DISPATCH(find_line_starts)(unscanned_, delimiter_, &starts_[1]);
  return size_ > 0;
}

void sort_words(std::span<std::uint64_t> words) {
  if (HWY_DYNAMIC_DISPATCH(sort_few_words)(words.data(), words.size())) return;
  thread_local const hwy::Sorter sorter;
  sorter(words.data(), words.size(), hwy::SortAscending());
}

}  // namespace granule::lines
#endif
