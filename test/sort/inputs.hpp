// Distributions of keys, for the tests and the benchmarks.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

namespace inputs {

using Random = std::mt19937_64;
using Key = std::uint64_t;

/// Spreads small numbers over all 64 bits.
constexpr Key scatter(Key number) { return number * 0x9e3779b97f4a7c15U; }

inline double fraction(Random& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

/// A bell curve from -2 to 2, which is cheaper to draw than the normal distribution.
inline double bell(Random& random) {
  const Key bits = random();
  const Key sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
  return static_cast<double>(sum) * 0x1p-16 - 2;
}

/// The Morton code of a point in one of 64 clusters, whose widths span a factor of 128.
inline Key clustered_point(Random& random) {
  const Key cluster = random() % 64;
  Key code = 0;
  for (Key axis = 0; axis < 3; ++axis) {
    const auto centre = static_cast<double>(scatter(scatter(cluster * 3 + axis + 1) >> 7) >> 43);
    Key bits = static_cast<Key>(std::abs(centre + bell(random) * (256 << cluster % 8))) & 0x1fffff;
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    code |= ((bits | bits << 2) & 0x1249249249249249U) << axis;
  }
  return code;
}

struct Distribution {
  std::string_view name;
  /// The key at position `i` of `n`.
  Key (*key)(Random& random, Key i, Key n);

  std::vector<Key> draw(Random& random, Key first, Key count, Key n) const {
    std::vector<Key> keys(count);
    for (Key i = 0; i < count; ++i) keys[i] = key(random, first + i, n);
    return keys;
  }
};

inline const std::array<Distribution, 14> distributions{{
    {"uniform", [](Random& random, Key, Key) { return random(); }},
    {"skewed", [](Random& random, Key, Key) { return random() >> (random() % 64); }},
    {"normal",
     [](Random& random, Key, Key) {
       return static_cast<Key>(std::normal_distribution(0x1p62, 0x1p40)(random));
     }},
    {"few_distinct", [](Random& random, Key, Key) { return scatter(random() % 16); }},
    {"nearly_sorted",
     [](Random& random, Key i, Key n) { return (random() % 100 == 0 ? random() % n : i) << 20; }},
    {"reversed", [](Random&, Key i, Key n) { return (n - i) << 20; }},
    {"sorted", [](Random&, Key i, Key) { return i << 20; }},
    {"falling_steps", [](Random&, Key i, Key n) { return (n - i) / 3; }},
    {"all_equal", [](Random&, Key, Key) { return ~Key{0}; }},
    {"extremes", [](Random& random, Key, Key) { return (random() % 2 << 63) + random() % 4 - 2; }},
    {"mostly_zero", [](Random& random, Key, Key) { return random() % 10 == 0 ? random() : 0; }},
    {"morton", [](Random& random, Key, Key) { return clustered_point(random); }},
    // Nanoseconds, in bursts that begin at random over a year.
    {"timestamps",
     [](Random& random, Key i, Key) {
       const Key burst = scatter(scatter(i / 5000) >> 5) % 31'536'000;
       return (1'700'000'000 + burst) * 1'000'000'000 + i % 5000 * 20'000 + random() % 1'000'000;
     }},
    // Hashes of ten million items, of which the kth is drawn with a chance of about 1/k.
    {"zipf", [](Random& random, Key,
                Key) { return scatter(static_cast<Key>(std::pow(1e7, fraction(random)))); }},
}};

inline const Distribution& named(std::string_view name) {
  return distributions.at(std::ranges::find(distributions, name, &Distribution::name) -
                          distributions.begin());
}

}  // namespace inputs
