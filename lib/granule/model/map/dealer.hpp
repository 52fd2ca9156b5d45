#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <vector>

namespace granule::mapping {

/// Decides which rank gets how many items. It only counts: it sends nothing and reads no clock.
///
/// A rank's fair share of the unfinished items follows from its measured speed. With deputies, an
/// agent holds enough to outlast a round trip and the host's longest silence, and at most half its
/// share, so batches shrink towards the end. Without them the host may fall silent for a whole
/// item, so the agents hold all that memory allows. Once the items run out, a rank that is short
/// of work gets some that another has not started.
class Dealer {
 public:
  struct Supply {
    /// The items that can be handed out now.
    std::uint64_t ready = 0;
    /// Those that the host is about to read.
    std::uint64_t coming = 0;
    /// How many fit in the memory for all that is under way.
    std::uint64_t fitting = 0;
  };

  struct Move {
    int rank;
    std::uint64_t count;
  };

  struct Plan {
    std::vector<Move> deals;
    std::vector<Move> recalls;
    /// The items for the host's next slice.
    std::uint64_t own = 0;
  };

  Dealer(int ranks, bool host_works, bool has_deputies);

  /// The caller carries out the recalls, and notes each deal that it makes.
  Plan plan(double now, const Supply& supply);

  void note_dealt(double now, int rank, std::uint64_t count);
  void note_done(double now, int rank, std::uint64_t count, double seconds);
  void note_returned(int rank, std::uint64_t count);
  void note_round_trip(int rank, double seconds);
  /// The host's time for taking a letter and answering it.
  void note_letter_cost(double seconds);

  std::uint64_t held(int rank) const { return accounts_[rank].held; }
  /// The seconds of work between two letters, which keeps their cost to the host small.
  double grain_time() const;

 private:
  struct Account {
    std::uint64_t held = 0;
    /// The seconds for an item in each of the last slices. Their median ignores a long item.
    std::array<double, 5> costs;
    std::size_t slices = 0;
    double usual_cost;
    double round_trip = std::numeric_limits<double>::infinity();
    double busy_since = 0;

    /// The recall that it has yet to answer, and the rank that waits for it.
    Move owed{0, 0};
    /// Whether it has said that it has nothing more to give.
    bool is_drained = false;
    /// Until then, it waits for a recall that was made for it.
    double patient_until = 0;

    // For the plan that is being made.
    double cost;
    std::uint64_t promised;
    std::uint64_t quota;

    double delay() const;
    double time_in_hand() const { return static_cast<double>(promised) * cost; }
  };

  void set_quotas(double now, const Supply& supply);
  std::uint64_t quota_of(const Account& agent, double share, const Supply& supply) const;
  std::vector<Move> deal(std::uint64_t spare);
  std::vector<Move> recall(double now);
  std::uint64_t worth_moving(const Account& giver, const Account& taker) const;
  /// The host's time for letters, over its time for items.
  double serving_load() const;
  int first_worker() const { return host_works_ ? 0 : 1; }
  int ranks() const { return static_cast<int>(accounts_.size()); }

  std::vector<Account> accounts_;
  bool host_works_;
  bool has_deputies_;
  bool has_measured_ = false;
  double letter_cost_ = 5e-6;
};

}  // namespace granule::mapping
