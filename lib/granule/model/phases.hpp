#pragma once

#include <granule/model/agent.hpp>
#include <granule/model/options.hpp>

namespace granule {

/// All ranks of a run. The host is rank 0.
class Crew : public Group {
 public:
  Crew(const Group& all, bool dedicated_host) : Group(all), first_agent_(dedicated_host ? 1 : 0) {}

  /// Whether the host is an agent too.
  bool host_works() const { return first_agent_ == 0; }
  /// How many of the ranks are agents.
  int agents() const { return size() - first_agent_; }
  /// The index of the agent on `rank`.
  int agent_on(int rank) const { return rank - first_agent_; }

 private:
  int first_agent_;
};

/// The steps of a run, for data that `run` cannot hold, such as a file larger than memory. A host
/// that works keeps its own share, and sends itself nothing.
///
/// A large send between host and agent waits until it is received, so never let both send at once.
class Phases {
 public:
  /// On the host. Returns the placement of its own share, if it works.
  virtual Placement distribute(Crew& crew) = 0;
  /// On every other rank.
  virtual Placement receive(Crew& crew) = 0;
  /// On every agent.
  virtual void compute(Agent& agent) = 0;
  /// On every rank but the host.
  virtual void reply(Crew& crew) = 0;
  /// On the host. It must receive something from every other rank.
  virtual void gather(Crew& crew) = 0;

 protected:
  ~Phases() = default;
};

/// Collective. Runs and times the phases, under the error rule.
Report run_phases(MPI_Comm comm, Phases& phases, const RunOptions& options = {});

namespace detail {

void expect_piece_for_each(const Crew& crew, std::size_t pieces);

}  // namespace detail

}  // namespace granule
