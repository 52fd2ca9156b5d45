#pragma once

#include <granule/stream/engine/fiber.hpp>
#include <granule/stream/engine/tally.hpp>

namespace granule::stream::engine {

class Deputy;

/// Unwinds a stage whose work is no longer wanted. It is no `std::exception`, so that handlers for
/// errors let it pass.
struct Cancelled {};

/// One of the activities that take turns on a rank: an anchor, or a worker for a run of maps.
class Task {
 public:
  enum class State { ready, starved, blocked, finished };
  /// A `fixed` task is an anchor but no scan. Only the thread that called `run` may resume it.
  enum class Role { fixed, scan, worker };

  /// What a task needs from the rank's engine.
  class Host {
   public:
    /// Catches up on news from other ranks and threads, and cancels tasks as it requires.
    /// Returns the seconds that it spent asking MPI.
    virtual double attend() = 0;
    virtual void fail(const std::exception_ptr& error) = 0;

    /// Set when `attend` should be called before the next item.
    const std::atomic<bool>* alarm = nullptr;
    /// Null if the rank needs none.
    Deputy* deputy = nullptr;
    /// Whether the deputy is giving the turns, in which no function of a stage may be called.
    bool is_held_up = false;
    /// Set when a task has arrived or ended, until the balancer has been told.
    bool has_urgent_news = false;
    std::size_t stack_size = 0;

   protected:
    ~Host() = default;
  };

  /// While one lives, the task is away in its stage's code, or else back in the engine's.
  class Whereabouts {
   public:
    Whereabouts(Task& task, bool is_away) : task_(task), was_away_(task.go(is_away)) {}
    Whereabouts(const Whereabouts&) = delete;
    Whereabouts& operator=(const Whereabouts&) = delete;
    ~Whereabouts() { task_.go(was_away_); }

   private:
    Task& task_;
    bool was_away_;
  };

  /// A worker's time is not added to `tally.busy`: maps time themselves.
  Task(Host& host, Role role, std::size_t stage, Tally& tally);
  virtual ~Task() = default;

  Role role() const { return role_; }
  /// The index of its stage, or of its first.
  std::size_t stage() const { return stage_; }
  State state() const { return state_; }
  /// Gives the task its turn, which begins at `now`. Returns the time at which the turn ended.
  double resume(double now);
  /// Adds the time that it has waited so far to its tally.
  void count_waiting(double now);
  /// Has a waiting task look again at what it waits for.
  void wake() { is_awake_ = true; }
  bool wants_turn() const { return is_awake_ && state_ != State::finished; }
  /// The task's next read or write throws `Cancelled`.
  void cancel() { is_cancelled_ = is_awake_ = true; }
  bool is_cancelled() const { return is_cancelled_; }

  /// The task that reads what this one writes, if it is on the same rank.
  virtual Task* next_on_rank() const = 0;
  /// Whether nothing reads what the task writes.
  virtual bool is_unheard() const = 0;
  /// Whether the task has so much to do that the rank should take no work of `seconds` from others.
  virtual bool is_pressed(double /*seconds*/) const { return false; }
  /// Whether the task has lately had its share of the rank, so that others should go first.
  virtual bool gives_way(double /*now*/) const { return false; }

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
      fail();
    }
    throw Cancelled{};
  }

 protected:
  virtual void run() = 0;
  /// Called when `run` has ended, in whatever way.
  virtual void hang_up() = 0;

  bool is_alarmed() const { return alarm().load(std::memory_order_relaxed); }
  bool is_held_up() const { return host_.is_held_up; }
  void count_arrival() {
    ++tally_.arrivals;
    host_.has_urgent_news = true;
  }

 private:
  void live();
  void sleep(State reason);
  /// Fails the pipeline with the exception that is being handled.
  void fail();
  /// Returns whether the task was away.
  bool go(bool is_away) { return host_.deputy != nullptr && tell_deputy(is_away); }
  bool tell_deputy(bool is_away);

  Host& host_;
  Role role_;
  std::size_t stage_;
  Tally& tally_;
  State state_ = State::ready;
  bool is_awake_ = true;
  bool is_cancelled_ = false;
  bool is_away_ = false;
  double resumed_at_ = 0;
  double counted_until_ = 0;
  double ran_ = 0;
  Fiber fiber_;
};

}  // namespace granule::stream::engine
