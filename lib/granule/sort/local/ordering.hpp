// What a caller's comparator and projection mean, and which kernels can serve them.
#pragma once

#include <cmath>
#include <functional>

#include <granule/sort/local/key.hpp>

namespace granule::sorting {

/// Whether the standard comparisons of a key meet a floating-point number, which may be a NaN.
template <class Key>
inline constexpr bool holds_float = std::floating_point<Key>;
template <class... Fields>
inline constexpr bool holds_float<std::tuple<Fields...>> =
    (holds_float<std::remove_cvref_t<Fields>> || ...);
template <class First, class Second>
inline constexpr bool holds_float<std::pair<First, Second>> =
    holds_float<std::tuple<First, Second>>;
template <class Item, std::size_t Count>
inline constexpr bool holds_float<std::array<Item, Count>> = holds_float<Item>;

/// `a < b`, or `a > b` when descending, with NaNs last.
template <bool Descending, class Key>
bool natural_less(const Key& a, const Key& b) {
  if constexpr (FixedKey<Key> && !std::integral<Key>) {
    constexpr std::size_t last = word_count<Key> - 1;
    for (std::size_t depth = 0; depth != last; ++depth) {
      const Word left = word_of<Descending>(a, depth);
      const Word right = word_of<Descending>(b, depth);
      if (left != right) return left < right;
    }
    return word_of<Descending>(a, last) < word_of<Descending>(b, last);
  } else if constexpr (std::floating_point<Key>) {
    return (Descending ? b < a : a < b) || (std::isnan(b) && !std::isnan(a));
  } else if constexpr (holds_float<Key>) {
    bool less = false;
    const auto differ = [&](const auto& left, const auto& right) {
      less = natural_less<Descending>(left, right);
      return less || natural_less<Descending>(right, left);
    };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      static_cast<void>((differ(std::get<I>(a), std::get<I>(b)) || ...));
    }(std::make_index_sequence<std::tuple_size_v<Key>>{});
    return less;
  } else {
    return Descending ? b < a : a < b;
  }
}

template <class Type, class... Options>
concept OneOf = (std::same_as<Type, Options> || ...);

/// A comparator and a projection, as one comparison of elements. Like `std::ranges::sort`, it
/// accepts those that take what they only read by a reference that is not const.
template <class T, class Compare, class Project>
struct Ordering {
  using Element = T;
  using Key = std::remove_cvref_t<std::invoke_result_t<Project&, T&>>;

  static constexpr bool descending =
      OneOf<Compare, std::ranges::greater, std::greater<>, std::greater<Key>>;
  static constexpr bool natural =
      descending || OneOf<Compare, std::ranges::less, std::less<>, std::less<Key>>;
  /// Whether the keys' words decide the order, so that no comparison is needed.
  static constexpr bool by_words = natural && (FixedKey<Key> || TextKey<Key>);
  /// Whether each element is its own key.
  static constexpr bool bare = std::same_as<Project, std::identity>;

  decltype(auto) key(const T& element) const {
    return std::invoke(project, const_cast<T&>(element));
  }

  bool key_less(const Key& a, const Key& b) const {
    if constexpr (by_words || (natural && holds_float<Key>)) {
      return natural_less<descending>(a, b);
    } else {
      return static_cast<bool>(std::invoke(compare, const_cast<Key&>(a), const_cast<Key&>(b)));
    }
  }

  bool operator()(const T& a, const T& b) const { return key_less(key(a), key(b)); }

  // Mutable because the standard algorithms accept callables that are not const.
  mutable Compare compare;
  mutable Project project;
};

/// Orders pointers by what they point to, for elements that are costly to move.
template <class Direct>
struct Indirect {
  using Element = const typename Direct::Element*;
  using Key = Direct::Key;
  static constexpr bool descending = Direct::descending;
  static constexpr bool by_words = Direct::by_words;
  static constexpr bool bare = false;

  decltype(auto) key(Element element) const { return direct.key(*element); }
  bool operator()(Element a, Element b) const { return direct(*a, *b); }

  const Direct& direct;
};

}  // namespace granule::sorting
