// Elements for the tests, and an independent account of how they should sort.
#pragma once

#include <bit>
#include <cstring>
#include <limits>
#include <span>
#include <string>

#include "inputs.hpp"

namespace samples {

using inputs::Key;
using inputs::Random;

/// A key with a value that tells equal keys apart.
struct Row {
  Key key;
  Key origin;

  bool operator==(const Row&) const = default;
};

inline constexpr auto by_key = [](const auto& a, const auto& b) { return a.key < b.key; };

inline std::vector<Row> rows(const inputs::Distribution& distribution, Key count, Random& random) {
  std::vector<Row> result;
  for (const Key key : distribution.draw(random, 0, count, count)) {
    result.push_back({key, result.size()});
  }
  return result;
}

/// Mostly random bits; otherwise one of the values that sorts get wrong.
template <class T>
T awkward(Random& random) {
  using Limits = std::numeric_limits<T>;
  const Key bits[] = {random(), random()};
  T value{};
  if constexpr (std::same_as<T, bool>) {
    return bits[0] % 2 == 0;
  } else if constexpr (std::same_as<T, long double>) {
    value = awkward<double>(random);
  } else {
    std::memcpy(&value, bits, sizeof value);
  }
  const T special[] = {Limits::max(),
                       Limits::lowest(),
                       T(0),
                       T(-T(0)),
                       Limits::infinity(),
                       T(-Limits::infinity()),
                       Limits::quiet_NaN(),
                       T(-Limits::quiet_NaN()),
                       Limits::denorm_min(),
                       T(1)};
  return random() % 4 == 0 ? special[random() % std::size(special)] : value;
}

/// Text with zero bytes, high bytes, every short length and long shared prefixes.
inline std::string text(Random& random) {
  std::string result(random() % 4 == 0 ? 7 * (random() % 6) : 0, 'p');
  for (Key length = random() % 11; length > 0; --length) result += "\0a\xff"[random() % 3];
  return result;
}

template <bool Descending = false>
inline constexpr auto nan_last = [](auto a, auto b) {
  if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
  return Descending ? a > b : a < b;
};

template <class T>
bool identical(const std::vector<T>& a, const std::vector<T>& b) {
  if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
  } else {
    return a == b;
  }
}

}  // namespace samples
