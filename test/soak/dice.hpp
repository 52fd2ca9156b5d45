#pragma once

#include <cmath>
#include <cstdint>

namespace soak {

/// SplitMix64's finalizer.
inline std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// Random choices that a seed repeats with any standard library, unlike those of <random>.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15); }
  int below(std::size_t end) { return static_cast<int>(bits() % end); }
  bool one_in(std::size_t times) { return below(times) == 0; }
  /// From 0 to `most`, with each order of magnitude as likely as the next.
  int size_up_to(int most) { return static_cast<int>(std::pow(most + 1, below(1001) / 1e3)) - 1; }

 private:
  std::uint64_t state_;
};

}  // namespace soak
