#pragma once

#include <granule/profile/clock.hpp>

namespace granule::profile {

/// What time in MPI is spent on. The last two are talk with the host.
enum class Purpose : std::uint8_t { interaction, distributing, gathering };

/// Divides up one rank's time. Threads that are in MPI at once share each tick, so it counts once.
class Timeline {
 public:
  struct Totals {
    /// Pauses are left out, here and in all that follows.
    Ticks elapsed = 0;
    Ticks in_mpi = 0;
    /// Parts of `in_mpi`.
    Ticks distributing = 0;
    Ticks gathering = 0;
    /// Outside MPI, between two polls that failed.
    Ticks possible_waiting = 0;
  };

  Timeline() = default;
  explicit Timeline(Ticks start) : last_event_(start) {}

  /// A thread enters MPI. Returns a mark for `leave`.
  Ticks enter(Ticks now) {
    advance(now);
    ++threads_inside_;
    return share_;
  }

  /// The thread leaves again. Returns its share of the time since `mark`.
  Ticks leave(Ticks now, Ticks mark, Purpose purpose, bool poll_failed) {
    advance(now);
    --threads_inside_;
    if (poll_failed && is_polling_) totals_.possible_waiting += gap_;
    gap_ = 0;
    is_polling_ = poll_failed;

    // What failed polls were for shows only in the call that ends them.
    unexplained_ += share_ - mark;
    if (!poll_failed) {
      if (purpose == Purpose::distributing) totals_.distributing += unexplained_;
      if (purpose == Purpose::gathering) totals_.gathering += unexplained_;
      unexplained_ = 0;
    }
    return share_ - mark;
  }

  void set_paused(Ticks now, bool paused) {
    advance(now);
    is_paused_ = paused;
  }

  bool is_paused() const { return is_paused_; }
  bool is_inside_mpi() const { return threads_inside_ > 0; }

  Totals until(Ticks now) const {
    Timeline copy = *this;
    copy.advance(now);
    return copy.totals_;
  }

 private:
  void advance(Ticks now) {
    Ticks passed = now - last_event_;
    if (passed <= 0) return;
    last_event_ = now;
    if (is_paused_) return;
    totals_.elapsed += passed;
    if (threads_inside_ == 0) {
      gap_ += passed;
    } else {
      totals_.in_mpi += passed;
      share_ += threads_inside_ == 1 ? passed : passed / threads_inside_;
    }
  }

  Totals totals_;
  Ticks last_event_ = 0;
  /// What a thread would have been charged by now if it had never left MPI.
  Ticks share_ = 0;
  /// Outside MPI, since a call last ended.
  Ticks gap_ = 0;
  Ticks unexplained_ = 0;
  int threads_inside_ = 0;
  bool is_polling_ = false;
  bool is_paused_ = false;
};

}  // namespace granule::profile
