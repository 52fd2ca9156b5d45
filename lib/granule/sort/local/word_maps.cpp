#include <granule/sort/local/word_maps.hpp>

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/sort/local/word_maps.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::sorting::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Word = std::uint64_t;

/// Calls `body(d, i)` on whole vectors of words, and then on single words.
template <class Body>
HWY_INLINE void for_each_vector(std::size_t count, Body body) {
  const hn::ScalableTag<Word> d;
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) body(d, i);
  for (; i < count; ++i) body(hn::CappedTag<Word, 1>(), i);
}

template <class Bits>
constexpr Bits sign_bit = Bits{1} << (8 * sizeof(Bits) - 1);

/// The bits whose flipping turns an integer into its word, or a real into one that ascends.
template <class Bits>
Bits flips_of(KeyFormat format) {
  if (format.number == KeyFormat::Number::real) return format.descending ? sign_bit<Bits> : 0;
  const Bits sign = format.number == KeyFormat::Number::integer ? sign_bit<Bits> : 0;
  return format.descending ? ~sign : sign;
}

template <class D, class V>
HWY_INLINE V real_to_word(D d, V bits) {
  using Bits = hn::TFromD<D>;
  const hn::RebindToSigned<D> di;
  const auto sign = hn::Set(d, sign_bit<Bits>);
  const auto infinity = hn::Set(di, sign_bit<Bits> - (Bits{1} << (sizeof(Bits) == 4 ? 23 : 52)));
  const auto magnitude = hn::BitCast(di, hn::AndNot(sign, bits));
  const auto negative = hn::BroadcastSignBit(hn::BitCast(di, bits));
  const auto ordered = hn::BitCast(d, hn::Sub(hn::Xor(magnitude, negative), negative));
  const auto nan = hn::BitCast(d, hn::VecFromMask(di, hn::Gt(magnitude, infinity)));
  return hn::Or(hn::Xor(ordered, sign), nan);
}

template <class D, class V>
HWY_INLINE V word_to_real(D d, V word) {
  const auto sign = hn::Set(d, sign_bit<hn::TFromD<D>>);
  const auto value = hn::Xor(word, sign);
  const auto magnitude = hn::BitCast(d, hn::Abs(hn::BitCast(hn::RebindToSigned<D>(), value)));
  return hn::Or(magnitude, hn::And(value, sign));
}

template <class Bits>
void load_numbers(Records numbers, KeyFormat format, Word* words) {
  const auto* from = reinterpret_cast<const Bits*>(numbers.data);
  const Bits flips = flips_of<Bits>(format);
  const bool real = format.number == KeyFormat::Number::real;
  for_each_vector(numbers.count, [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<Bits, decltype(d)> db;
    auto bits = hn::Xor(hn::LoadU(db, from + i), hn::Set(db, flips));
    if (real) bits = real_to_word(db, bits);
    if constexpr (sizeof(Bits) == sizeof(Word)) {
      hn::StoreU(bits, d, words + i);
    } else {
      hn::StoreU(hn::PromoteTo(d, bits), d, words + i);
    }
  });
}

template <class Bits>
void store_numbers(const Word* words, KeyFormat format, Records numbers) {
  auto* to = reinterpret_cast<Bits*>(numbers.data);
  const Bits flips = flips_of<Bits>(format);
  const bool real = format.number == KeyFormat::Number::real;
  for_each_vector(numbers.count, [=](auto d, std::size_t i) HWY_ATTR {
    const hn::Rebind<Bits, decltype(d)> db;
    hn::Vec<decltype(db)> bits;
    if constexpr (sizeof(Bits) == sizeof(Word)) {
      bits = hn::LoadU(d, words + i);
    } else {
      bits = hn::TruncateTo(db, hn::LoadU(d, words + i));
    }
    if (real) bits = word_to_real(db, bits);
    hn::StoreU(hn::Xor(bits, hn::Set(db, flips)), db, to + i);
  });
}

void numbers_to_words(Records numbers, std::size_t size, KeyFormat format, Word* words) {
  (size == 4 ? load_numbers<std::uint32_t> : load_numbers<Word>)(numbers, format, words);
}

void words_to_numbers(const Word* words, std::size_t size, KeyFormat format, Records numbers) {
  (size == 4 ? store_numbers<std::uint32_t> : store_numbers<Word>)(words, format, numbers);
}

void words_to_tags(Word* words, std::size_t count, Word min, int dropped_bits, int index_bits) {
  for_each_vector(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto distance = hn::Sub(hn::LoadU(d, words + i), hn::Set(d, min));
    const auto key = hn::ShiftLeftSame(hn::ShiftRightSame(distance, dropped_bits), index_bits);
    hn::StoreU(hn::Add(key, hn::Add(hn::Iota(d, 0), hn::Set(d, i))), d, words + i);
  });
}

template <class D, class V>
HWY_INLINE V distance_along(D d, V word, WordRange range) {
  const auto min = hn::Set(d, range.min);
  return hn::Sub(hn::Min(hn::Max(word, min), hn::Set(d, range.max)), min);
}

/// A distance's exponent and mantissa, counted from those of 1: about its logarithm.
template <class D, class V>
HWY_INLINE V logarithm(D d, V distance) {
  const auto capped = hn::Min(distance, hn::Set(d, sign_bit<Word> - 2));
  const auto positive = hn::BitCast(hn::RebindToSigned<D>(), hn::Add(capped, hn::Set(d, 1)));
  const auto bits = hn::BitCast(d, hn::ConvertTo(hn::RebindToFloat<D>(), positive));
  return hn::Sub(bits, hn::Set(d, std::bit_cast<Word>(1.0)));
}

void words_to_cells(const Word* words, std::size_t count, const CellMap& map, Word* cells) {
  for_each_vector(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto word = hn::LoadU(d, words + i);
    auto distance = distance_along(d, word, map.lower);
    if (map.upper.min != map.upper.max) {
      distance = hn::Add(distance, distance_along(d, word, map.upper));
    }
    if (map.logarithmic) distance = logarithm(d, distance);
    hn::StoreU(hn::ShiftRightSame(distance, map.shift), d, cells + i);
  });
}

}  // namespace granule::sorting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::sorting {

HWY_EXPORT(numbers_to_words);
HWY_EXPORT(words_to_numbers);
HWY_EXPORT(words_to_tags);
HWY_EXPORT(words_to_cells);

void numbers_to_words(Records numbers, std::size_t size, KeyFormat format, std::uint64_t* words) {
  HWY_DYNAMIC_DISPATCH(numbers_to_words)(numbers, size, format, words);
}

void words_to_numbers(const std::uint64_t* words, std::size_t size, KeyFormat format,
                      Records numbers) {
  HWY_DYNAMIC_DISPATCH(words_to_numbers)(words, size, format, numbers);
}

void words_to_tags(std::uint64_t* words, std::size_t count, std::uint64_t min, int dropped_bits,
                   int index_bits) {
  HWY_DYNAMIC_DISPATCH(words_to_tags)(words, count, min, dropped_bits, index_bits);
}

void words_to_cells(const std::uint64_t* words, std::size_t count, const CellMap& map,
                    std::uint64_t* cells) {
  HWY_DYNAMIC_DISPATCH(words_to_cells)(words, count, map, cells);
}

}  // namespace granule::sorting
#endif
