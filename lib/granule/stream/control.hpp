#pragma once

#include <atomic>
#include <granule/channel/options.hpp>
#include <granule/core/session.hpp>
#include <granule/measure/stream_report.hpp>
#include <granule/stream/engine/tally.hpp>
#include <map>
#include <mutex>

namespace granule::stream {

namespace engine {
class Engine;
}

/// What a stage has done on this rank since the run began.
struct StageSnapshot : StageCounters {
  /// Whether this rank is the stage's home now. A map that is not pinned has none: see `items`.
  bool is_here = false;
  /// The items that it has written.
  std::uint64_t items_out = 0;
  /// What it has sent to other ranks.
  std::uint64_t bytes_out = 0;
  /// How full the links that it writes to are, from 0 to 1.
  double fullness = 0;
};

/// One rank's view of a run, at one moment.
struct Snapshot {
  /// Seconds since the run began.
  double time = 0;
  /// One for each stage of the pipeline, or none before the first run.
  std::vector<StageSnapshot> stages;
  /// Of all ranks.
  std::vector<StageMove> moves;
};

/// A handle on one rank's part of a running pipeline, for its stages and for other threads. It
/// serves one run at a time, and none of its calls is collective.
class Control {
 public:
  /// Ends the run on all ranks, without an error. The sink sees the end of its input, and items on
  /// their way to it are dropped. Called between runs, it ends the next. A signal handler may call
  /// it.
  void stop() {
    stop_requested_ = true;
    alarm_ = true;
  }

  /// Asks that the scan with that index among the stages go to `rank`, soon. Any thread on any rank
  /// may call it. The run fails if the stage is no scan, or is pinned, or there is no such rank.
  void move(std::size_t stage, int rank);

  /// What each stage has done on this rank, in the current run or else the last. Times advance
  /// whenever a stage reads or writes.
  std::vector<StageCounters> counters() const;
  /// The same and more. It is renewed about 20 times a second, when a stage reads, writes or waits,
  /// and at the end of the run.
  Snapshot snapshot() const;

 private:
  friend class engine::Engine;

  std::atomic<bool> stop_requested_ = false;
  /// Draws the stages out of their fast paths.
  std::atomic<bool> alarm_ = false;
  mutable std::mutex mutex_;
  std::vector<engine::Tally> tallies_;
  Snapshot snapshot_;
  /// The ranks that stages were asked to go to.
  std::map<std::size_t, int> requests_;
  std::atomic<bool> has_requests_ = false;
};

/// The last argument of a pipeline's `run`.
struct RunOptions {
  /// Null if the caller needs none.
  Control* control = nullptr;
  /// For each link between two ranks.
  ChannelOptions channel = {};
  /// The bytes of stack for each stage. Pages that are never touched cost nothing.
  std::size_t stack_size = std::size_t{8} << 20;
  /// How long a rank that threw waits for the others, before it aborts the job.
  Seconds error_timeout = default_error_timeout;
  /// Whether scans move by themselves, and maps shun slow ranks. It must be the same on every rank.
  bool rebalance = true;
};

}  // namespace granule::stream
