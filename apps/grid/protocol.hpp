#pragma once

// What hosts and the manager say to each other, as JSON. docs/grid-api.md lists the calls.

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "grid/json.hpp"

namespace app::grid {

/// A host that the manager has not heard for this long is lost, and one that has not reached the
/// manager for this long ends its rank.
inline constexpr std::chrono::seconds lease{10};
/// The longest that the manager holds a request for orders.
inline constexpr std::chrono::seconds longest_poll{20};
/// Of any request's body: a status, a preview, or a piece of a file.
inline constexpr std::size_t largest_body = std::size_t{4} << 20;
inline constexpr std::size_t largest_log_line = 4096;
inline constexpr std::size_t most_log_lines_in_a_status = 500;
/// Of one run.
inline constexpr std::size_t most_output_files = 100'000;

/// The manager answers with the same, and with another name if a different key holds this one.
struct Joining {
  std::string name;
  /// The host's token from now on: see `random_token`.
  std::string key;
};
GRANULE_JSON(Joining, name, key)

struct StageOrder {
  std::string name;
  /// A bare file name means the manager's code server.
  std::string url;
  std::string sha256;
  std::string kind;
  /// Where it starts.
  int rank = 0;
  /// Whether it may run on other ranks too, which then need its inputs.
  bool movable = false;
  /// A value for each parameter in the manifest. That of an input is {"url", "sha256"}, where the
  /// digest may be empty.
  Json parameters = Json::object();
  /// The names of the parameters that are inputs.
  std::vector<std::string> inputs;
};
GRANULE_JSON(StageOrder, name, url, sha256, kind, rank, movable, parameters, inputs)

struct Peer {
  std::string name;
  std::string address;
};
GRANULE_JSON(Peer, name, address)

enum class Step : std::uint8_t { prepare, launch, stop };
NLOHMANN_JSON_SERIALIZE_ENUM(Step, {{Step::prepare, "prepare"},
                                    {Step::launch, "launch"},
                                    {Step::stop, "stop"}})

/// One attempt at a run, as one host takes part in it.
struct RunOrder {
  std::int64_t id = 0;
  int attempt = 1;
  /// `launch` comes once every host is ready. `stop` is graceful, and comes only once all run.
  Step step = Step::prepare;
  int rank = 0;
  /// By rank.
  std::vector<Peer> hosts;
  std::vector<StageOrder> stages;
  /// Null until rank 0's host has started mpirun; then what the others need to join that job.
  Json ticket;
};
GRANULE_JSON(RunOrder, id, attempt, step, rank, hosts, stages, ticket)

struct Orders {
  std::int64_t version = 0;
  /// The host kills any other run or attempt that it has, and forgets it.
  std::optional<RunOrder> run;
};
GRANULE_JSON(Orders, version, run)

struct Machine {
  std::string address;
  std::string cpu;
  std::string architecture;
  int cores = 0;
  double clock_mhz = 0;
  std::uint64_t memory = 0;
  std::uint64_t free_memory = 0;
  double load = 0;
  double bandwidth = 0;
  double latency = 0;
  std::string version;
  /// Why it refuses runs, or "".
  std::string problem;
};
GRANULE_JSON(Machine, address, cpu, architecture, cores, clock_mhz, memory, free_memory, load,
             bandwidth, latency, version, problem)

/// What a stage has done on one rank so far.
struct StageProgress {
  /// Read; for a source, written.
  std::uint64_t items = 0;
  std::uint64_t items_out = 0;
  /// Sent to other ranks.
  std::uint64_t bytes_out = 0;
  double busy = 0;
  double blocked = 0;
  /// How full its outgoing link is now, 0 to 1.
  double fill = 0;
};
GRANULE_JSON(StageProgress, items, items_out, bytes_out, busy, blocked, fill)

struct Move {
  double time = 0;
  int stage = 0;
  /// Ranks; -1 when a rank joins or leaves a map.
  int from = -1;
  int to = -1;
  std::string reason;

  bool operator==(const Move&) const = default;
};
GRANULE_JSON(Move, time, stage, from, to, reason)

struct Progress {
  /// Since the pipeline started, by this rank's clock.
  double time = 0;
  /// One for each stage.
  std::vector<StageProgress> stages;
  /// Those that this rank knows of.
  std::vector<Move> moves;
};
GRANULE_JSON(Progress, time, stages, moves)

/// In order. A host has `ended` once its processes are gone and its files are with the manager.
enum class Phase : std::uint8_t { preparing, ready, connecting, running, ended, failed };
NLOHMANN_JSON_SERIALIZE_ENUM(Phase, {{Phase::preparing, "preparing"},
                                     {Phase::ready, "ready"},
                                     {Phase::connecting, "connecting"},
                                     {Phase::running, "running"},
                                     {Phase::ended, "ended"},
                                     {Phase::failed, "failed"}})

/// Whose fault a failure is, as far as its host can tell.
enum class Fault : std::uint8_t {
  /// The job fell apart, perhaps through another host.
  unknown,
  /// The pipeline's, on this host: a download failed, or a stage threw or crashed.
  pipeline,
  /// This host's: it is shutting down, was restarted, or lost the manager. A retry may help.
  host
};
NLOHMANN_JSON_SERIALIZE_ENUM(Fault, {{Fault::unknown, "unknown"},
                                     {Fault::pipeline, "pipeline"},
                                     {Fault::host, "host"}})

struct RunStatus {
  std::int64_t id = 0;
  int attempt = 1;
  Phase phase = Phase::preparing;
  Fault fault = Fault::unknown;
  /// Why it failed.
  std::string message;
  /// From rank 0's host, for `RunOrder::ticket`.
  Json ticket;
  std::optional<Progress> progress;
  /// The stream report, from rank 0's host once it has ended.
  Json report;
  /// The lines that no answered status has carried yet, and how many came before them.
  std::vector<std::string> log;
  std::int64_t lines_before = 0;
};
GRANULE_JSON(RunStatus, id, attempt, phase, fault, message, ticket, progress, report, log,
             lines_before)

struct Status {
  /// Differs each time the daemon starts.
  std::string instance;
  /// Set in a daemon's last status, as it shuts down.
  bool leaving = false;
  Machine machine;
  std::optional<RunStatus> run;
};
GRANULE_JSON(Status, instance, leaving, machine, run)

}  // namespace app::grid
