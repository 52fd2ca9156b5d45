#pragma once

#include <array>
#include <granule/core/post/deadlock.hpp>
#include <granule/core/post/ledger.hpp>
#include <granule/core/post/recovery.hpp>
#include <map>

namespace granule::post {

/// A rank's letters, sorted by sender and lane. Every wait here ends: in the letter, or by throwing
/// the error of any rank, or by finding a deadlock. Not thread-safe.
class Mailbox {
 public:
  /// Uses every tag of `comm` from `first_tag` on.
  explicit Mailbox(MPI_Comm comm, int first_tag = 0)
      : transport_(comm, first_tag),
        muster_(transport_),
        recovery_(transport_, muster_),
        watch_(transport_) {}

  MPI_Comm comm() const { return transport_.comm(); }
  int rank() const { return transport_.rank(); }
  int size() const { return transport_.size(); }
  Ledger& ledger() { return ledger_; }
  /// Gives the ledger another clock, or with null the platform's, and returns the one it had.
  std::function<double()> swap_clock(std::function<double()> clock);
  /// The time at which bookkeeping of that depth last arrived before it was wanted.
  double& bookkeeping_arrival(int depth) { return bookkeeping_arrivals_[depth]; }

  // Sending: fill a draft, then send it in one of the two ways that `Transport` describes.
  codec::Writer& draft(bool borrow) { return *(draft_ = &transport_.draft(borrow)); }
  void send_awaited(int to, Label label);
  void send_detached(int to, Label label, std::shared_ptr<const void> owner = nullptr);
  std::size_t awaited_count() const { return transport_.awaited_count(); }
  /// Waits until only `count` awaited letters are left.
  void finish_awaited(std::size_t count);
  /// Waits until all detached letters have gone.
  void finish_detached();
  /// Lets go of detached letters that have gone, and returns how many are left.
  std::size_t detached_count() { return transport_.detached_count(); }
  std::size_t bytes_in_flight() const { return transport_.bytes_in_flight(); }

  /// Waits for the next letter from a rank in a lane. Read it before any other call here.
  Letter receive(int from, Lane lane);
  /// The next letter from any rank in a lane, if one has arrived. With `wait`, a simulation first
  /// blocks until something happens. Read or keep the letter before any other call here.
  std::optional<Letter> try_receive(Lane lane, platform::Wait* wait = nullptr);
  /// Takes the parts of letters that were dropped unread, so that their senders can go on.
  void discard_abandoned() { transport_.discard_abandoned(); }
  /// Files the letters that have arrived, and throws if any rank has failed.
  void poll();
  /// The same, but it spares the poll if the last was recent. Call it under a `Ledger::Timer`.
  void catch_up() {
    if (ledger_.started >= next_poll_ || recovery_.failure()) poll_and_reschedule();
  }

  /// Collective over `members`. All of them return, or all throw: see `Muster`. A failure may be
  /// known by the time that it returns. `lane` tells the deadlock watch what kind of wait this is.
  void muster(std::span<const int> members, Lane lane);

  /// Letters that this rank sent at a depth of nesting, less those that it received.
  std::int64_t& balance(int depth) { return balances_[depth]; }
  /// Collective, when the balances do not add up to zero. Whoever holds a letter names it.
  /// The `outermost` depth also answers for the calls that were nested in it.
  [[noreturn]] void throw_unreceived(int depth, int outermost);

  const std::exception_ptr& failure() const { return recovery_.failure(); }
  /// Tells all ranks of `error`, unless a failure is known already. Does not block.
  void fail(const std::exception_ptr& error);
  /// The same, and then waits until only `count` awaited letters are left, so that what they
  /// borrow may be destroyed.
  void fail_and_finish(const std::exception_ptr& error, std::size_t count);
  /// After a failure, drops letters until it is `done`.
  void linger_until(FunctionRef<bool()> done);
  /// Collective, after a failure: see `Recovery::settle`.
  std::exception_ptr settle();

  /// How long a rank waits for the others after an error, before it aborts the job.
  void set_error_timeout(Seconds timeout) { error_timeout_ = timeout; }
  void set_progress(Progress progress) { watch_.set_progress(progress); }
  /// Ends an outermost call, on which all ranks have agreed.
  void next_epoch();
  void add_latency(double seconds) { transport_.add_latency(seconds); }
  void stop_listening() { transport_.stop_listening(); }

 private:
  using Vigil = DeadlockWatch::Vigil;
  using Filed = std::multimap<std::pair<Lane, int>, Letter>;

  template <class Done>
  void wait_until(Done done);
  void await_signal(int from, Lane lane, FunctionRef<bool()> has_come);
  void poll_and_reschedule();
  void count_sent(const Label& label);
  Letter count_received(Letter letter);
  Letter take_filed(Filed::iterator entry);
  void file(Letter letter, const Vigil* vigil);
  void absorb_overdue(double waited);
  void throw_if_failed() const;

  Transport transport_;
  Muster muster_;
  Recovery recovery_;
  DeadlockWatch watch_;
  Ledger ledger_;
  codec::Writer* draft_ = nullptr;
  Filed filed_;
  /// The filed letters whose senders still wait for their parts to be fetched.
  std::vector<const Letter*> unfetched_;
  std::array<std::int64_t, Lane::depths> balances_{};
  std::array<double, Lane::depths> bookkeeping_arrivals_{};
  double next_poll_ = 0;
  Seconds error_timeout_ = Seconds::max();
};

}  // namespace granule::post
