#include <algorithm>
#include <cmath>
#include <granule/stream/balance/pace.hpp>
#include <utility>

namespace granule::stream::engine {
namespace {

constexpr double shortest_item = 1e-9;
constexpr int least_spells = 3;
constexpr double most_spells = 120;
constexpr double least_shift = 1.3;
constexpr double plain_shift = 3;
constexpr double longest_hiccup = 0.3;
// The times of items can have heavy tails, and every spell is another chance to be fooled.
constexpr double errors_to_be_certain = 8;
// With so many, it no longer counts how much the old level varied.
constexpr int many_votes = 16;

}  // namespace

void Pace::Sums::add(const Sums& more, double weight) {
  spells += weight * more.spells;
  items += weight * more.items;
  seconds += weight * more.seconds;
  squares += weight * more.squares;
}

double Pace::Sums::deviation() const {
  double guess = std::sqrt(std::max(squares - seconds * mean(), 0.0) / (spells - 1));
  return guess * (1 + 4 / (spells - 1));  // A few spells may well be more alike than the rest.
}

bool Pace::is_shift_certain(double now) const {
  bool is_plain = opening_.items == 1 && shifting_.mean() > plain_shift * level();
  if (votes_ < (is_plain ? 2 : least_spells) || now - shifting_since_ < longest_hiccup)
    return false;
  double deviation = settled_.deviation();
  if (votes_ >= many_votes) deviation = std::min(deviation, shifting_.deviation());
  double error = deviation / std::sqrt(shifting_.items);
  return std::abs(shifting_.mean() - level()) > errors_to_be_certain * error;
}

void Pace::add(double items, double seconds, double now) {
  seen_at_ = now;
  // The first spell pays for setting up, and for cold caches.
  if (!std::exchange(is_warm_, true)) return;
  seconds = std::max(seconds, items * shortest_item);
  Sums spell{1, items, seconds, seconds * seconds / items};
  if (!has_level()) {
    if (!has_spells()) since_ = now;
    settled_.add(spell);
    has_level_ = settled_.spells >= least_spells;
    return;
  }

  if (votes_ == 0) {
    opening_ = spell;
    shifting_since_ = now;
  }
  bool is_rising = (votes_ > 0 ? shifting_ : spell).mean() > level();
  auto lies_far = [&](const Sums& sums) {
    return (is_rising ? sums.mean() / level() : level() / sums.mean()) > least_shift;
  };
  shifting_.add(spell);
  votes_ = lies_far(shifting_) ? votes_ + (lies_far(spell) ? 1 : -1) : 0;
  if (is_shift_certain(now)) {
    settled_ = std::exchange(shifting_, {});
    if (opening_.items > 1) settled_.add(opening_, -1);
    since_ = shifting_since_;
    votes_ = 0;
  }
  // A level that rests on a few wild spells can never be disproved, so it gives way to more.
  if (shifting_.spells > 2 * settled_.spells && now - shifting_since_ >= longest_hiccup) votes_ = 0;
  if (votes_ == 0) settled_.add(std::exchange(shifting_, {}));
  if (settled_.spells > most_spells) settled_.add(settled_, most_spells / settled_.spells - 1);
}

}  // namespace granule::stream::engine
