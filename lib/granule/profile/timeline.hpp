#pragma once

#include <granule/profile/clock.hpp>

namespace granule::profile {

/// What time in MPI is spent on. The last two are talk with the host.
enum class Purpose : std::uint8_t { interaction, distributing, gathering };

/// How a call bears on a run of failed polls.
enum class Outcome : std::uint8_t {
  /// It ends the run, and shows what those polls were for.
  answer,
  /// It ends the run, but cannot be what they were for.
  unrelated,
  failed_poll,
  /// It had no request to wait for or test, and leaves the run as it is.
  idle,
};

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
  explicit Timeline(Ticks start) : origin_(start), last_event_(start) {}

  /// A thread enters MPI. Returns a mark for `leave`.
  Ticks enter(Ticks now) {
    advance(now);
    ++threads_inside_;
    return share_;
  }

  /// The thread leaves again. Returns its share of the time since `mark`.
  Ticks leave(Ticks now, Ticks mark, Purpose purpose, Outcome outcome) {
    advance(now);
    --threads_inside_;
    const Ticks own = share_ - mark;
    if (outcome == Outcome::failed_poll) {
      if (is_polling_) possible_waiting_ += outside_ - outside_at_last_poll_;
      outside_at_last_poll_ = outside_;
      is_polling_ = true;
      unexplained_ += own;
    } else if (outcome != Outcome::idle) {
      const Ticks explained = outcome == Outcome::answer ? own + unexplained_ : own;
      if (purpose == Purpose::distributing) distributing_ += explained;
      if (purpose == Purpose::gathering) gathering_ += explained;
      is_polling_ = false;
      unexplained_ = 0;
    }
    return own;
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
    const Ticks elapsed = copy.last_event_ - copy.origin_;
    return {elapsed, elapsed - copy.outside_, distributing_, gathering_, possible_waiting_};
  }

 private:
  void advance(Ticks now) {
    Ticks passed = now - last_event_;
    if (passed <= 0) return;
    last_event_ = now;
    if (is_paused_) {
      origin_ += passed;
    } else if (threads_inside_ == 0) {
      outside_ += passed;
    } else {
      // Tested for being 1, it would always be divided by, which takes as long as the clock.
      share_ += threads_inside_ > 1 ? passed / threads_inside_ : passed;
    }
  }

  /// The start, put off by the length of the pauses.
  Ticks origin_ = 0;
  Ticks last_event_ = 0;
  /// What a thread would have been charged by now if it had never left MPI.
  Ticks share_ = 0;
  /// While no thread was in MPI.
  Ticks outside_ = 0;
  Ticks outside_at_last_poll_ = 0;
  Ticks distributing_ = 0;
  Ticks gathering_ = 0;
  Ticks possible_waiting_ = 0;
  /// In the present run of failed polls.
  Ticks unexplained_ = 0;
  int threads_inside_ = 0;
  bool is_polling_ = false;
  bool is_paused_ = false;
};

}  // namespace granule::profile
