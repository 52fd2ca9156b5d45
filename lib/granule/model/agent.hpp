#pragma once

#include <granule/core/group.hpp>
#include <granule/measure/stopwatch.hpp>
#include <list>
#include <utility>

namespace granule {

class Agent;

/// Where an agent's block lies in the host's input.
struct Placement {
  /// The items before it.
  std::size_t offset = 0;
  /// How many agents got any items. They are the first ones.
  int holders = 0;
};

/// A shift that is under way.
class [[nodiscard]] PendingShift {
 public:
  PendingShift(PendingShift&& other) noexcept
      : agent_(std::exchange(other.agent_, nullptr)), number_(other.number_) {}
  /// Waits for the shift that it replaces.
  PendingShift& operator=(PendingShift&& other) noexcept {
    PendingShift replaced(std::move(other));
    std::swap(agent_, replaced.agent_);
    std::swap(number_, replaced.number_);
    return *this;
  }
  /// Waits, unless an exception is unwinding. An error is thrown by the next Granule call.
  ~PendingShift();

  /// Returns once the value has been received.
  void wait();

 private:
  friend Agent;
  PendingShift(Agent& agent, std::uint64_t number) : agent_(&agent), number_(number) {}

  Agent* agent_;
  std::uint64_t number_;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

/// A kernel's link to the other agents, numbered from 0. All communication through it is timed as
/// interaction, and throws if any rank has failed. Use it from one thread at a time.
class Agent {
 public:
  /// For the library: a kernel or a `Meter` is given its agent.
  Agent(const Group& agents, MPI_Comm comm, Placement placement);
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;

  /// This agent's number, and how many there are.
  int index() const { return link_.rank(); }
  int count() const { return link_.size(); }
  /// How many items of the host's input lie before this agent's block.
  std::size_t offset() const { return placement_.offset; }
  /// The agents that hold the items just before and after this one's, or `nobody`.
  int previous() const {
    return index() > 0 && index() < placement_.holders ? index() - 1 : nobody;
  }
  int next() const { return index() + 1 < placement_.holders ? index() + 1 : nobody; }

  // Messages are not collective: they involve only the agents that they name.

  /// Returns once `value` may be changed. A ring of sends cannot deadlock.
  template <class T>
  void send(int to, const T& value) {
    link_.send(to, value);
  }

  /// Messages from one agent arrive in order. `T` must be the type that was sent.
  template <class T>
  T receive(int from) {
    finish_shifts(from);
    return link_.receive<T>(from);
  }

  /// Reuses the memory of `into`. A span must have the length that was sent.
  template <class T>
  void receive_into(int from, T&& into) {
    finish_shifts(from);
    link_.receive_into(from, into);
  }

  /// Sends `value`, and returns what the other agent sent.
  template <class T>
  codec::Owned<T> exchange(int with, const T& value) {
    finish_shifts(with);
    return link_.exchange(with, value);
  }

  /// Sends to one agent while receiving from another. Either may be `nobody`.
  template <class T, class Into>
  void shift(int to, const T& value, int from, Into&& into) {
    finish_shifts(from);
    link_.shift(to, value, from, into);
  }

  /// Starts a shift. `value` is copied at once. `into` is filled by the time of `wait`.
  template <class T, class Into>
  PendingShift start_shift(int to, const T& value, int from, Into&& into) {
    static_assert(std::is_lvalue_reference_v<Into> || std::ranges::view<Into>,
                  "A shift receives into a variable or a span.");
    link_.send_copy(to, value);
    // The tuple holds a reference to a variable, and a copy of a span.
    return expect(from,
                  [this, from, target = std::tuple<Into>(std::forward<Into>(into))]() mutable {
                    link_.receive_into(from, std::get<0>(target));
                  });
  }

  // From here to `all_to_all` they are collective: all agents call them, in the same order.

  /// Returns once all agents have called it.
  void barrier() { link_.barrier(); }

  /// Replaces `value` with the root agent's, unless it is const, and returns that.
  template <class T>
  detail::Shared<T> broadcast(T&& value, int root = 0) {
    return link_.broadcast(std::forward<T>(value), root);
  }

  /// Combines all agents' values in order, element by element if they are ranges of numbers.
  /// Every agent gets the same bits, on every run with as many agents. A C array gives a
  /// `std::array`.
  template <class T, class Operation>
  detail::Copy<T> all_reduce(T&& value, Operation operation) {
    return link_.all_reduce(std::forward<T>(value), std::move(operation));
  }

  /// `initial` combined with the values of all lower agents.
  template <class T, class Operation>
  T exclusive_scan(T value, std::type_identity_t<T> initial, Operation operation) {
    return link_.exclusive_scan(std::move(value), std::move(initial), std::move(operation));
  }

  /// Every agent's value, in order.
  template <class T>
  std::vector<detail::Copy<T>> all_gather(T&& value) {
    return link_.all_gather(std::forward<T>(value));
  }

  /// Sends `values[a]` to agent a, and returns what each agent sent to this one.
  template <std::ranges::random_access_range Values>
  auto all_to_all(const Values& values) {
    return link_.all_to_all(values);
  }

  // The rest are local.

  /// Times a named part of the kernel, while the result lives.
  measure::Stopwatch::Scope region(std::string_view name) { return {stopwatch_, name}; }
  /// Counts time as interaction while the result lives: for MPI calls on `comm()`.
  [[nodiscard]] post::Ledger::Timer interaction();
  /// A communicator of the agents alone, ranked by index. Valid during the run.
  MPI_Comm comm() const { return comm_; }

  /// The same agents, for an algorithm whose messages must keep apart from the kernel's.
  Group& group() { return library_; }
  /// What times this agent and its regions.
  const measure::Stopwatch& stopwatch() const { return stopwatch_; }

 private:
  friend PendingShift;

  struct Expected {
    std::uint64_t number;
    int from;
    std::function<void()> receive;
  };

  PendingShift expect(int from, std::function<void()> receive);
  /// A shift has first claim on the next message from its agent.
  void finish_shifts(int from) {
    if (!expected_.empty()) finish_shifts(from, shifts_started_);
  }
  void finish_shifts(int from, std::uint64_t last_number);

  Group link_;
  Group library_;
  MPI_Comm comm_;
  Placement placement_;
  std::list<Expected> expected_;
  std::uint64_t shifts_started_ = 0;
  measure::Stopwatch stopwatch_;
};

}  // namespace granule
