#pragma once

#include <granule/model/block_phases.hpp>
#include <granule/model/custom_phases.hpp>

namespace granule {

/// What `run` and `map` return.
template <class Result>
struct Outcome {
  /// Empty on every rank but the host.
  Result result;
  Report report;
};

/// Collective. The host, rank 0, cuts `input` into consecutive blocks. Each agent calls
/// `kernel(agent, block)` on a `std::vector` of its items. The host joins the results in order:
/// vectors into one vector, and anything else into a vector with a value for each agent.
///
/// Only the host's `input` is read. Passing it by `std::move` saves a copy of the host's block.
/// If any rank throws, all do: the others throw `RemoteError`.
template <std::ranges::random_access_range Input, class Kernel>
auto run(MPI_Comm comm, Input&& input, Kernel&& kernel, const RunOptions& options = {}) {
  detail::BlockPhases<Input, Kernel> phases(input, kernel, options.unit.value);
  Report report = run_phases(comm, phases, options);
  return Outcome<typename decltype(phases)::Joined>{phases.take_result(), std::move(report)};
}

/// Collective. The same, for any data. On the host, `cut(input, agents)` returns a vector with a
/// piece for each agent, and `join(results)` is given a vector with the result of each.
template <class Input, class Cut, class Kernel, class Join>
auto run(MPI_Comm comm, Input&& input, Cut cut, Kernel&& kernel, Join join,
         const RunOptions& options = {}) {
  auto cut_input = [&](int agents) { return std::invoke(cut, std::forward<Input>(input), agents); };
  detail::CustomPhases<decltype(cut_input), Kernel, Join> phases(cut_input, kernel, join);
  Report report = run_phases(comm, phases, options);
  return Outcome<typename decltype(phases)::Joined>{phases.take_result(), std::move(report)};
}

}  // namespace granule
