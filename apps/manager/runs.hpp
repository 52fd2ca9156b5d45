#pragma once

#include "manager/archive.hpp"

namespace app::manager {

struct Preview {
  std::int64_t number = 0;
  std::string jpeg;
};

/// The runs that are not over: gives them hosts, passes on what happens, and stores each change.
class Runs {
 public:
  Runs(Database& database, Hosts& hosts, Archive& archive, Instant now);

  /// Returns its id. The pipeline has no problems.
  std::int64_t submit(Pipeline pipeline, Instant now);
  void stop(std::int64_t id, bool by_force, Instant now);
  /// Call it after `Hosts::hear`.
  void hear(const Host& host, std::optional<grid::RunStatus> status, Instant now);
  /// Call it a few times a second.
  void advance(Instant now);
  /// Leaves the queue to the manager's next start.
  void hold_queue() { is_holding_ = true; }

  grid::Orders orders_for(const Host& host) const;
  /// Is the same only for the same orders, after a restart too.
  std::int64_t version_for(const Host& host) const;

  /// Any run, over or not. Throws `HttpError` if there is none.
  Run find(std::int64_t id);
  /// Throws `HttpError` unless `host` works for that run now.
  const Run& run_of(const Host& host, std::int64_t id) const;

  /// Notes that a host is sending this file. Throws `HttpError` unless the run may have it.
  void admit_file(std::int64_t id, const std::string& name);

  void show(std::int64_t id, std::string jpeg);
  /// Null if the run is over, or has shown nothing.
  const Preview* preview(std::int64_t id) const;

 private:
  struct Open {
    Run run;
    /// Tells whether the run has changed since it was saved.
    Json stored = {};
    Preview preview = {};
    /// Those that have begun to arrive.
    std::set<std::string> files = {};
  };

  void settle(Open& open, Instant now);
  void start_queued(Instant now);

  Database& database_;
  Hosts& hosts_;
  Archive& archive_;
  std::map<std::int64_t, Open> open_;
  bool is_holding_ = false;
};

}  // namespace app::manager
