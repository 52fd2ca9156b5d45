#pragma once

#include <granule/stream/engine/tally.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

/// This rank's copies of consecutive maps and filters, joined so that an item passes through all in
/// one call. They are made when the first item comes, so a rank that gets none builds nothing.
class Chain {
 public:
  /// There is a tally for each stage.
  Chain(std::span<const Stage> stages, std::span<Tally> tallies)
      : stages_(stages), tallies_(tallies) {}

  bool is_empty() const { return stages_.empty(); }
  /// The mean seconds that an item has taken on this rank, or 0 if none has come.
  double item_time() const {
    double seconds = 0;
    for (const Tally& tally : tallies_) seconds += tally.busy.get();
    return seconds / static_cast<double>(std::max<std::uint64_t>(tallies_.front().items.get(), 1));
  }
  /// Says that the stages run inside the anchor that `caller` counts, whose time they are not.
  void run_inside(Tally& caller) {
    for (Tally& tally : tallies_) tally.caller = &caller;
  }

  /// Where items go in. `end` is where they come out, and must be the same at each call.
  Consumer& start(Consumer& end) {
    for (std::size_t left = stages_.size() - copies_.size(); left > 0; --left) {
      Consumer& next = copies_.empty() ? end : *copies_.back();
      copies_.push_back(stages_[left - 1].make(next, tallies_[left - 1]));
    }
    return copies_.empty() ? end : *copies_.back();
  }

 private:
  std::span<const Stage> stages_;
  std::span<Tally> tallies_;
  /// The last stage's comes first.
  std::vector<std::unique_ptr<Consumer>> copies_;
};

}  // namespace granule::stream::engine
