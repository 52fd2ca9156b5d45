#pragma once

#include <granule/bindings/status.hpp>
#include <granule/core/post/mailbox.hpp>
#include <granule/model/agent.hpp>

/// An agent, and the timers that a caller without scopes has left open.
struct granule_agent {  // NOLINT(readability-identifier-naming)
  struct OpenRegion {
    OpenRegion(granule::Agent& timed, const char* name) : scope(timed.region(name)) {}

    granule::measure::Stopwatch::Scope scope;
  };

  granule::Agent& agent;
  std::multimap<std::string, OpenRegion, std::less<>> regions;
  std::list<granule::post::Ledger::Timer> interactions;
  /// Kept for the next one, which would otherwise spend most of its time on page faults.
  std::vector<std::byte> latest_reduction;
};

namespace granule::bindings {

/// Calls `action(agent)`. If it throws, the run or the meter fails on every rank.
template <class Action>
int with_agent(granule_agent* handle, Action action) noexcept {
  return guarded([&] {
    expect(handle != nullptr, "`agent` is null");
    try {
      action(handle->agent);
    } catch (...) {
      handle->agent.group().mailbox().fail(std::current_exception());
      throw;
    }
  });
}

}  // namespace granule::bindings
