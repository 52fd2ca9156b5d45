#include <algorithm>
#include <granule/profile/summary.hpp>

namespace granule::profile {
namespace {

/// A tally that is read while its rank runs may be a few ticks out of step with itself.
double in_seconds(const Tally& tally, Ticks ticks) {
  return static_cast<double>(std::max<Ticks>(ticks, 0)) * tally.seconds_per_tick;
}

RankRow row_of(const Tally& tally, const Timeline::Totals& totals, bool is_agent) {
  RankRow row{.rank = tally.rank, .is_agent = is_agent};
  if (is_agent) {
    Ticks with_host = totals.distributing + totals.gathering;
    row.agent_time = in_seconds(tally, totals.elapsed - with_host);
    row.interaction_time = std::min(in_seconds(tally, totals.in_mpi - with_host), row.agent_time);
  }
  for (std::size_t index = 0; index < functions.size(); ++index) {
    if (functions[index].kind == Kind::file) continue;
    const CallTally& call = tally.calls[index];
    row.bytes_sent += call.sent.bytes;
    row.messages_sent += call.sent.messages;
    row.bytes_received += call.received.bytes;
    row.messages_received += call.received.messages;
  }
  return row;
}

/// A call that never returned has yet to be charged its time.
Tally with_unfinished_call(Tally tally) {
  if (!tally.timeline.is_inside_mpi()) return tally;
  Ticks uncharged = tally.timeline.until(tally.end).in_mpi;
  for (const CallTally& call : tally.calls) uncharged -= call.time;
  tally[tally.latest_call].time += uncharged;
  return tally;
}

std::vector<CallTime> calls_of(std::span<const Tally> tallies) {
  std::vector<CallTime> calls;
  calls.reserve(functions.size());
  for (const Function& function : functions) calls.push_back({std::string(function.name)});
  for (const Tally& tally : tallies) {
    const Tally charged = with_unfinished_call(tally);
    for (auto sum = calls.begin(); const CallTally& own : charged.calls) {
      sum->calls += own.calls;
      sum->time += in_seconds(tally, own.time);
      sum->longest_time = std::max(sum->longest_time, in_seconds(tally, own.time));
      sum->bytes_sent += own.sent.bytes;
      sum->bytes_received += own.received.bytes;
      ++sum;
    }
  }
  std::erase_if(calls, [](const CallTime& call) { return call.calls == 0; });
  std::ranges::sort(calls, std::greater{}, &CallTime::time);
  return calls;
}

}  // namespace

// All ranks leave MPI_Init together, so the longest of their times is the run's. The others then
// wait at the end.
Report summarize(std::span<const Tally> tallies, bool dedicated_host) {
  Profile profile{.calls = calls_of(tallies)};
  std::vector<RankRow> rows;
  double all_time = 0;
  double longest_agent_time = 0;
  double its_distributing_time = 0;
  for (const Tally& tally : tallies) {
    const Timeline::Totals totals = tally.timeline.until(tally.end);
    const bool is_idle_host = dedicated_host && tally.rank == 0 && tallies.size() > 1;
    const RankRow& row = rows.emplace_back(row_of(tally, totals, !is_idle_host));
    profile.possible_waiting_times.push_back(
        std::min(in_seconds(tally, totals.possible_waiting), row.work_time()));
    all_time = std::max(all_time, in_seconds(tally, totals.elapsed));
    if (row.agent_time > longest_agent_time) {
      longest_agent_time = row.agent_time;
      its_distributing_time = in_seconds(tally, totals.distributing);
    }
  }
  Report report =
      make_report(std::move(rows), all_time, all_time - longest_agent_time - its_distributing_time);
  report.profile = std::move(profile);
  return report;
}

}  // namespace granule::profile
