#pragma once

#include <granule/model.hpp>

#include "support/world.hpp"

namespace test {

/// Runs `body` on each agent, with no data.
inline granule::Report on_agents(const std::function<void(granule::Agent&)>& body,
                                 const granule::RunOptions& options = {},
                                 MPI_Comm comm = MPI_COMM_WORLD) {
  auto kernel = [&](granule::Agent& agent, const std::vector<int>& /*block*/) { body(agent); };
  return granule::run(comm, std::vector<int>(), kernel, options).report;
}

/// Runs a case with a working host, and again with a dedicated one if there are ranks enough.
inline granule::RunOptions either_host() {
  bool dedicated = GENERATE(false, true);
  return {.dedicated_host = dedicated && ranks() > 1};
}

inline int agents(const granule::RunOptions& options) {
  return ranks() - static_cast<int>(options.dedicated_host);
}

inline int after(const granule::Agent& agent) { return (agent.index() + 1) % agent.count(); }
inline int before(const granule::Agent& agent) {
  return (agent.index() + agent.count() - 1) % agent.count();
}

/// `value` on the host, and an empty one elsewhere.
template <class T>
T on_host(T value) {
  return rank() == 0 ? std::move(value) : T();
}

}  // namespace test
