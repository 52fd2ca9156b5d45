#pragma once

namespace granule::stream::engine {

/// The seconds that an item takes in one stage on one rank. Its level is a mean over some seconds,
/// which starts afresh when the time has shifted by more than chance or a hiccup would explain.
class Pace {
 public:
  /// Adds a spell of one or more whole items that ended at `now`.
  void add(double items, double seconds, double now);

  bool has_level() const { return has_level_; }
  /// Whether `latest` means anything.
  bool has_spells() const { return settled_.spells > 0; }
  double level() const { return settled_.mean(); }
  /// The level, or what it may be shifting to.
  double latest() const { return votes_ > 0 ? shifting_.mean() : level(); }
  /// How many items the level rests on.
  double items() const { return settled_.items; }
  /// The standard deviation of one item's time, as a fraction of the level.
  double spread() const { return settled_.deviation() / level(); }
  /// When the first spell of this level ended, and when the last spell did.
  double since() const { return since_; }
  double seen_at() const { return seen_at_; }

 private:
  struct Sums {
    double spells = 0;
    double items = 0;
    double seconds = 0;
    double squares = 0;

    void add(const Sums& more, double weight = 1);
    double mean() const { return seconds / items; }
    /// Of one item's time.
    double deviation() const;
  };

  bool is_shift_certain(double now) const;

  Sums settled_;
  /// The spells since one lay far from the level, and by how many those that did are in the lead.
  Sums shifting_;
  int votes_ = 0;
  /// The first of them, which may have items from before the shift.
  Sums opening_;
  double shifting_since_ = 0;
  double since_ = 0;
  double seen_at_ = 0;
  bool is_warm_ = false;
  bool has_level_ = false;
};

}  // namespace granule::stream::engine
