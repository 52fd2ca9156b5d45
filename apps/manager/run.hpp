#pragma once

#include "manager/live.hpp"
#include "manager/placement.hpp"

namespace app::manager {

/// In order.
enum class State : std::uint8_t {
  queued,
  preparing,
  connecting,
  running,
  stopping,
  done,
  stopped,
  failed
};
NLOHMANN_JSON_SERIALIZE_ENUM(State, {{State::queued, "queued"},
                                     {State::preparing, "preparing"},
                                     {State::connecting, "connecting"},
                                     {State::running, "running"},
                                     {State::stopping, "stopping"},
                                     {State::done, "done"},
                                     {State::stopped, "stopped"},
                                     {State::failed, "failed"}})

/// A host's part in an attempt.
struct Member {
  grid::Peer peer;
  /// Of the daemon that took the order.
  std::string instance;
  grid::Phase phase = grid::Phase::preparing;
  /// How many of its log lines are stored.
  std::int64_t lines = 0;
  /// It has said that it holds nothing of the attempt any more.
  bool has_let_go = false;
};
GRANULE_JSON(Member, peer, instance, phase, lines, has_let_go)

/// One submitted pipeline, through all its attempts. It decides, and leaves storing to `Runs`.
struct Run {
  std::int64_t id = 0;
  Pipeline pipeline;
  int attempt = 1;
  State state = State::queued;
  std::string message;
  /// Why the attempt before this one ended.
  std::string setback;
  double submitted = 0;
  std::optional<double> started;
  std::optional<double> ended;
  /// By rank.
  std::vector<Member> members;
  Json ticket;
  bool is_asked_to_stop = false;
  /// Set while a failure of unknown cause waits for a host to explain it, or to fall silent.
  bool is_troubled = false;
  /// The next state, once the hosts have let go of this attempt. `queued` means a retry.
  std::optional<State> outcome;
  Json report;
  /// What `live` showed for the whole run, once it is over.
  Json totals;

  // Not stored.
  /// When the state last changed; while it is queued, when it last had hosts to wait for.
  Instant since = {};
  Live live = {};
  /// For the log: what has happened since `Runs` last looked.
  std::vector<std::string> news = {};

  bool is_over() const { return state >= State::done; }
  std::vector<std::string> host_names() const;
  /// Nothing if the host has no part in it.
  std::optional<int> rank_of(const std::string& host) const;
  /// What that rank's host should be doing.
  std::optional<grid::RunOrder> order_for(int rank) const;

  /// Says why it is still queued, and fails once its hosts have been gone for too long.
  void wait(const Placement& placement, Instant now);
  /// Begins an attempt.
  void start(const Placement& placement, const Hosts& hosts, Instant now);
  /// Takes a host's word on the current attempt, but for its log.
  void hear(int rank, grid::RunStatus status, Instant now);
  /// Acts on lost hosts and on time-outs.
  void watch(const Hosts& hosts, Instant now);
  void stop(bool by_force, Instant now);
  /// Takes the orders back, and enters `next` once the hosts have let go.
  void end(State next, const std::string& why, Instant now);

  /// As the API lists it.
  Json summary() const;

 private:
  bool all_have_reached(grid::Phase phase) const;
  void enter(State next, Instant now);
  void fail_or_retry(const std::string& why, Instant now);
  void blame(const Member& member, const grid::RunStatus& status, Instant now);
  void take_report(const Member& member, const Json& sent, Instant now);
  void watch_attempt(const Hosts& hosts, Instant now);
  void conclude(Instant now);
};
GRANULE_JSON(Run, id, pipeline, attempt, state, message, setback, submitted, started, ended,
             members, ticket, is_asked_to_stop, is_troubled, outcome, report, totals)

}  // namespace app::manager
