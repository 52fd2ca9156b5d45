// Turns keys into 64-bit words that compare, one after another, as the keys do.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace granule::sorting {

using Word = std::uint64_t;

/// Lays a key out as a big-endian string of `bytes` bytes. `window<Descending>(key, start)` is the
/// eight bytes from `start` on, with zeros where they lie outside the key.
template <class Key>
struct Layout {};

template <class Key>
concept FixedKey = requires { Layout<std::remove_cvref_t<Key>>::bytes; };

template <class Key>
concept TextKey = std::same_as<Key, std::string> || std::same_as<Key, std::string_view>;

/// The window at `start` on a field whose `size` bytes are the low bytes of `bits`.
constexpr Word field_window(Word bits, std::ptrdiff_t size, std::ptrdiff_t start) {
  if (start >= size || start <= -8) return 0;
  const std::ptrdiff_t left = 8 * (8 - size + start);
  return left >= 0 ? bits << left : bits >> -left;
}

template <std::unsigned_integral Bits>
Bits load_big_endian(const void* bytes) {
  Bits bits;
  std::memcpy(&bits, bytes, sizeof bits);
  if constexpr (std::endian::native == std::endian::big) return bits;
  return static_cast<Bits>(__builtin_bswap64(bits) >> (64 - 8 * sizeof bits));
}

template <std::integral Key>
  requires(sizeof(Key) <= 8)
struct Layout<Key> {
  static constexpr std::ptrdiff_t bytes = sizeof(Key);

  template <bool Descending>
  static Word window(Key key, std::ptrdiff_t start) {
    using Limits = std::numeric_limits<Key>;
    const Word bits =
        Descending ? Word(Limits::max()) - Word(key) : Word(key) - Word(Limits::min());
    return field_window(bits, bytes, start);
  }
};

/// Both zeros are one key, and so are all NaNs, which come last in either direction. It uses no
/// floating-point arithmetic, so that it holds under -ffast-math.
template <class Key>
  requires std::same_as<Key, float> || std::same_as<Key, double>
struct Layout<Key> {
  static constexpr std::ptrdiff_t bytes = sizeof(Key);
  using Bits = std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>;
  static constexpr Bits sign = Bits{1} << (8 * bytes - 1);
  static constexpr Bits infinity = sign - (Bits{1} << (std::numeric_limits<Key>::digits - 1));

  template <bool Descending>
  static Word window(Key key, std::ptrdiff_t start) {
    const auto bits = std::bit_cast<Bits>(key);
    const Bits magnitude = bits & ~sign;
    const Bits below_zero = Bits{0} - ((Descending ? ~bits : bits) >> (8 * bytes - 1));
    const Bits ordered = sign + ((magnitude ^ below_zero) - below_zero);
    return field_window(ordered | (Bits{0} - Bits{magnitude > infinity}), bytes, start);
  }
};

template <class... Fields>
struct FieldsLayout {
  static constexpr std::ptrdiff_t bytes = (Layout<std::remove_cvref_t<Fields>>::bytes + ... + 0);

  template <bool Descending, class Tuple>
  static Word window(const Tuple& key, std::ptrdiff_t start) {
    Word word = 0;
    const auto add = [&]<class Field>(const Field& field) {
      word |= Layout<Field>::template window<Descending>(field, start);
      start -= Layout<Field>::bytes;
    };
    std::apply([&](const auto&... fields) { (add(fields), ...); }, key);
    return word;
  }
};

template <FixedKey First, FixedKey Second>
struct Layout<std::pair<First, Second>> : FieldsLayout<First, Second> {};

template <FixedKey First, FixedKey... Rest>
struct Layout<std::tuple<First, Rest...>> : FieldsLayout<First, Rest...> {};

template <class Item, std::ptrdiff_t Count>
struct ItemsLayout {
  static constexpr std::ptrdiff_t item_bytes = Layout<Item>::bytes;
  static constexpr std::ptrdiff_t bytes = Count * item_bytes;

  template <bool Descending, class Array>
  static Word window(const Array& key, std::ptrdiff_t start) {
    if constexpr (Count >= 8 && sizeof(Item) == 1 && std::is_scalar_v<Item>) {
      // One load, of the eight bytes nearest to the window.
      if (start >= Count || start <= -8) return 0;
      const auto first = std::clamp<std::ptrdiff_t>(start, 0, Count - 8);
      const Word flips = Layout<Item>::template window<Descending>(Item{}, -7) * (~Word{0} / 255);
      return field_window(load_big_endian<Word>(&key[first]) ^ flips, 8, start - first);
    } else {
      Word word = 0;
      for (auto i = std::max<std::ptrdiff_t>(start, 0) / item_bytes;
           i < Count && i * item_bytes < start + 8; ++i) {
        word |= Layout<Item>::template window<Descending>(key[i], start - i * item_bytes);
      }
      return word;
    }
  }
};

template <FixedKey Item, std::size_t Count>
  requires(Count > 0)
struct Layout<std::array<Item, Count>> : ItemsLayout<Item, Count> {};

template <FixedKey Item, std::size_t Count>
struct Layout<Item[Count]> : ItemsLayout<Item, Count> {};

/// An enumeration that has no comparison of its own.
template <class Key>
concept PlainEnum = std::is_enum_v<Key> && !requires(Key key) { operator<(key, key); } &&
                    !requires(Key key) { operator<=>(key, key); };

template <PlainEnum Key>
auto unwrap_key(Key key) {
  return static_cast<std::underlying_type_t<Key>>(key);
}

template <FixedKey Count, class Period>
Count unwrap_key(std::chrono::duration<Count, Period> key) {
  return key.count();
}

template <class Clock, FixedKey Duration>
Duration unwrap_key(std::chrono::time_point<Clock, Duration> key) {
  return key.time_since_epoch();
}

#ifdef __SIZEOF_INT128__
template <class Key>
  requires std::same_as<Key, __int128_t> || std::same_as<Key, __uint128_t>
auto unwrap_key(Key key) {
  using High = std::conditional_t<std::same_as<Key, __int128_t>, std::int64_t, Word>;
  return std::pair{static_cast<High>(key >> 64), static_cast<Word>(key)};
}
#endif

/// A key that orders as the one that it wraps.
template <class Key>
  requires requires(const Key& key) { sorting::unwrap_key(key); }
struct Layout<Key> {
  using Inner = Layout<decltype(sorting::unwrap_key(std::declval<Key>()))>;
  static constexpr std::ptrdiff_t bytes = Inner::bytes;

  template <bool Descending>
  static Word window(Key key, std::ptrdiff_t start) {
    return Inner::template window<Descending>(sorting::unwrap_key(key), start);
  }
};

template <FixedKey Key>
inline constexpr std::size_t word_count = (Layout<Key>::bytes + 7) / 8;

/// Word number `depth` of a key. A key shorter than a word fills the word's low bytes.
template <bool Descending, FixedKey Key>
Word word_of(const Key& key, std::size_t depth) {
  constexpr std::ptrdiff_t start = std::min<std::ptrdiff_t>(Layout<Key>::bytes - 8, 0);
  return Layout<Key>::template window<Descending>(key,
                                                  start + 8 * static_cast<std::ptrdiff_t>(depth));
}

/// The low byte of a word of text counts the bytes left, up to this, which means "more follow".
inline constexpr Word text_continues = 8;

/// Word number `depth` of a text that is long enough to have it: seven bytes, and a length.
template <bool Descending>
Word word_of(std::string_view text, std::size_t depth) {
  const char* bytes = text.data() + 7 * depth;
  const std::size_t left = text.size() - 7 * depth;
  Word word = left;
  if (left >= text_continues) {
    word = (load_big_endian<Word>(bytes) & ~Word{255}) | text_continues;
  } else if (left >= 4) {
    word |= Word{load_big_endian<std::uint32_t>(bytes)} << 32 |
            Word{load_big_endian<std::uint32_t>(bytes + left - 4)} << (64 - 8 * left);
  } else if (left > 0) {
    for (const std::size_t i : {std::size_t{0}, left / 2, left - 1}) {
      word |= Word{static_cast<unsigned char>(bytes[i])} << (56 - 8 * i);
    }
  }
  return Descending ? ~word : word;
}

}  // namespace granule::sorting
