// Which part of one long sequence each rank holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace granule::sorting {

/// Consecutive elements that go to a rank, or come from it.
struct Parcel {
  int rank;
  std::uint64_t count;
};

/// One rank's part in an exchange. Both lists are in rank order, hold nothing empty, and include
/// what the rank keeps.
struct Plan {
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  /// The largest block of any rank, if all keep their counts. They can then exchange in place.
  std::optional<std::uint64_t> largest_kept_count;

  bool moves_nothing(int rank) const;
  std::size_t received_count() const;
};

class Shares {
 public:
  /// `starts` has each rank's first position, and then the total.
  explicit Shares(std::vector<std::uint64_t> starts) : starts_(std::move(starts)) {}

  /// Shares that differ by at most one.
  static Shares even(std::uint64_t total, int ranks);
  /// Shares of ceil(total / ranks), with only the tail short.
  static Shares full_blocks(std::uint64_t total, int ranks);

  int ranks() const { return static_cast<int>(starts_.size()) - 1; }
  std::uint64_t start(int rank) const { return starts_[rank]; }
  std::uint64_t count(int rank) const { return starts_[rank + 1] - starts_[rank]; }
  std::uint64_t total() const { return starts_.back(); }
  std::uint64_t largest() const;
  int holder_of(std::uint64_t position) const;

  /// Whether all blocks but the last that holds anything are as large as the largest.
  bool only_tail_is_short() const;

  /// The shares of some consecutive ranks, as a sequence of their own.
  Shares part(int first, int ranks) const;

  /// Appends the holders of `count` positions from `first` on.
  void add_holders(std::uint64_t first, std::uint64_t count, std::vector<Parcel>& parcels) const;

  /// The exchange that turns these shares into `others`, and keeps the sequence's order.
  Plan plan_change(const Shares& others, int rank) const;

 private:
  std::vector<std::uint64_t> starts_;
};

}  // namespace granule::sorting
