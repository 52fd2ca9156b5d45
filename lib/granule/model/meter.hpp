#pragma once

#include <granule/model/agent.hpp>
#include <granule/model/measurement.hpp>

namespace granule {

/// Measures a computation whose data is already distributed. Every rank is an agent, and Granule
/// calls on the same communicator count as its interaction.
///
/// Constructing and destroying one are collective. Once a rank has failed, or an exception has left
/// its meter's scope, every call through the meter throws on all ranks.
class Meter {
 public:
  /// Waits for all ranks, and starts the clock.
  explicit Meter(MPI_Comm comm, const RunOptions& options = {});

  /// This rank's agent, valid while the meter lives. Not collective.
  Agent& agent() { return *agent_; }

  /// Collective. Reports on the time since the start, and may be called again later. Throws if a
  /// message has not been received.
  Report report();

 private:
  Session session_;
  std::optional<detail::Measurement> measurement_;
  std::optional<Agent> agent_;
};

}  // namespace granule
