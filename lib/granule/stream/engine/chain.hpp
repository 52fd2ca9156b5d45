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

  /// Where items go in, to come out at `end`, until the next call. `caller` counts the anchor that
  /// the stages run inside, whose time they are not, and is null for a worker.
  Consumer& start(Consumer& end, Tally* caller) {
    if (is_empty()) return end;
    for (std::size_t left = stages_.size() - copies_.size(); left > 0; --left) {
      Consumer& next = copies_.empty() ? end : *copies_.back();
      copies_.push_back(stages_[left - 1].make(next, tallies_[left - 1]));
    }
    for (Tally& tally : tallies_) tally.caller = caller;
    copies_.front()->pass_results_to(end);
    return *copies_.back();
  }

 private:
  std::span<const Stage> stages_;
  std::span<Tally> tallies_;
  /// The last stage's comes first.
  std::vector<std::unique_ptr<Operator>> copies_;
};

}  // namespace granule::stream::engine
