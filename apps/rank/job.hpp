#pragma once

// What a host's daemon and its rank, `granule-rank JOB.json`, say to each other.

#include <cstdint>
#include <string>
#include <vector>

#include "grid/json.hpp"

namespace app::rank {

struct JobStage {
  std::string name;
  /// The path of its shared object, which every rank has.
  std::string code;
  /// Where it starts.
  int rank = 0;
  /// Whether it may run on other ranks too.
  bool movable = false;
  /// A value for each parameter. That of an input is a path, or "" on a rank where the stage cannot
  /// run. That of an output is a bare name, for a file in `Job::outputs`.
  grid::Json parameters = grid::Json::object();
};
GRANULE_JSON(JobStage, name, code, rank, movable, parameters)

/// The contents of JOB.json. Ranks with no stage are spares.
struct Job {
  std::vector<JobStage> stages;
  /// A folder. The files in it go to the manager once the rank has ended well.
  std::string outputs = ".";
  /// The descriptor of a stream socket to the daemon, or -1 under a plain mpirun.
  int link = -1;
};
GRANULE_JSON(Job, stages, outputs, link)

/// What a rank tells its daemon.
enum class Event : std::uint32_t {
  /// It needs no more connections. The daemon answers `Command::load`.
  wired,
  running,
  /// With a `grid::Progress`.
  progress,
  /// With a JPEG.
  preview,
  /// With the stream report.
  report,
  /// Its stages have ended well, so it is no failure that it exits.
  finished,
  /// With the cause, which arose on this rank.
  failed,
  /// With the cause, which another rank passed on.
  failed_elsewhere,
  /// With the address of a host that no longer answers.
  cut_off
};

/// Comes before each event's body.
struct EventHeader {
  Event event;
  std::uint32_t size;
};

/// What a daemon tells its rank.
enum class Command : char {
  /// Nothing in the sandbox can open a connection any more.
  load = 'l',
  /// End the run gracefully.
  stop = 's'
};

}  // namespace app::rank
