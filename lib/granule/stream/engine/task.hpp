#pragma once

#include <granule/stream/engine/fiber.hpp>
#include <granule/stream/engine/tally.hpp>

namespace granule::stream::engine {

/// Unwinds a stage whose work is no longer wanted. It is no `std::exception`, so that handlers for
/// errors let it pass.
struct Cancelled {};

/// One of the activities that take turns on a rank: an anchor, or a worker for a run of maps.
class Task {
 public:
  enum class State { ready, starved, blocked, finished };

  /// What a task needs from the rank's engine.
  class Host {
   public:
    /// Catches up on news from other ranks and threads, and cancels tasks as it requires.
    virtual void attend() = 0;
    virtual void fail(const std::exception_ptr& error) = 0;

    /// Set when `attend` should be called before the next item.
    const std::atomic<bool>* alarm = nullptr;

   protected:
    ~Host() = default;
  };

  /// A task's time is added to `tally.busy` only if it `is_anchor`: maps time themselves.
  Task(Host& host, Tally& tally, bool is_anchor, std::size_t stack_size);
  virtual ~Task() = default;

  /// The task that reads what this one writes, if it is on the same rank.
  Task* next_on_rank = nullptr;

  State state() const { return state_; }
  /// Gives the task its turn, which begins at `now`. Returns the time at which the turn ended.
  double resume(double now);
  /// Has a waiting task look again at what it waits for.
  void wake() { is_awake_ = true; }
  bool wants_turn() const { return is_awake_ && state_ != State::finished; }
  /// The task's next read or write throws `Cancelled`.
  void cancel() { is_cancelled_ = is_awake_ = true; }

  /// Whether nothing reads what the task writes.
  virtual bool is_unheard() const = 0;
  /// Whether the task has so much to do that the rank should take no work of `seconds` from others.
  virtual bool is_pressed(double /*seconds*/) const { return false; }

  // The rest is called from inside the task.
  Tally& tally() const { return tally_; }
  const std::atomic<bool>& alarm() const { return *host_.alarm; }
  /// The seconds that the task has run.
  double clock() const { return ran_ + platform::now() - resumed_at_; }
  /// The same, up to its last turn.
  double ran() const { return ran_; }

  /// Attends to news. Returns false if the task is cancelled but cannot throw, as it is unwinding.
  bool goes_on();
  /// Lets the other tasks have their turns.
  void yield() { fiber_.suspend(); }
  /// Suspends the task until `done()`. Returns what `goes_on` does.
  template <class Done>
  bool wait(State reason, Done done) {
    while (goes_on()) {
      if (done()) return true;
      sleep(reason);
    }
    return false;
  }

  /// Runs code that is not the task's own. If it throws, the pipeline fails, and the task sees only
  /// `Cancelled`: it could not have caught the exception had the code run on another rank.
  template <class Action>
  auto shielded(Action action) {
    try {
      return action();
    } catch (const Cancelled&) {
      throw;
    } catch (...) {
      host_.fail(std::current_exception());
    }
    throw Cancelled{};
  }

 protected:
  virtual void run() = 0;
  /// Called when `run` has ended, in whatever way.
  virtual void hang_up() = 0;

 private:
  void live();
  void sleep(State reason);

  Host& host_;
  Tally& tally_;
  bool is_anchor_;
  State state_ = State::ready;
  bool is_awake_ = true;
  bool is_cancelled_ = false;
  double resumed_at_ = 0;
  double suspended_at_ = 0;
  double ran_ = 0;
  Fiber fiber_;
};

}  // namespace granule::stream::engine
