// The elements that the benchmark sorts. The peers order them by `operator<`.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace sort_bench {

struct KeyValue {
  std::uint64_t key;
  std::uint64_t value;

  friend bool operator<(const KeyValue& a, const KeyValue& b) { return a.key < b.key; }
};

/// The record of the Sort Benchmark.
struct Wide {
  std::array<unsigned char, 10> key;
  std::array<unsigned char, 90> value;

  /// Written out, because a call of memcmp would slow the peers down.
  friend bool operator<(const Wide& a, const Wide& b) {
    const auto head = [](const Wide& wide) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, wide.key.data(), sizeof bytes);
      return __builtin_bswap64(bytes);
    };
    const auto tail = [](const Wide& wide) { return wide.key[8] << 8 | wide.key[9]; };
    return head(a) != head(b) ? head(a) < head(b) : tail(a) < tail(b);
  }
};

}  // namespace sort_bench
