#pragma once

#include <bit>
#include <granule/core/messenger.hpp>

namespace granule {

/// Who meets whom in recursive doubling. Where the size is not a power of two, the first ranks pair
/// up, and the odd one of each pair stands for both.
class Butterfly {
 public:
  explicit Butterfly(const Messenger& link)
      : rank_(link.rank()),
        places_(static_cast<int>(std::bit_floor<unsigned>(link.size()))),
        pairs_(link.size() - places_) {}

  bool is_stood_for() const { return rank_ < 2 * pairs_ && rank_ % 2 == 0; }
  bool stands_for_two() const { return rank_ < 2 * pairs_ && rank_ % 2 == 1; }
  /// There is a round for each power of two below this.
  int places() const { return places_; }
  int partner(int bit) const {
    int across = (stands_for_two() ? rank_ / 2 : rank_ - pairs_) ^ bit;
    return across < pairs_ ? 2 * across + 1 : across + pairs_;
  }

 private:
  int rank_;
  int places_;
  int pairs_;
};

}  // namespace granule
