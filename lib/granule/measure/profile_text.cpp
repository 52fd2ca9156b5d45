#include <algorithm>
#include <granule/measure/profile_text.hpp>
#include <numeric>

namespace granule::measure {
namespace {

std::string bytes_if_any(std::uint64_t bytes) { return bytes > 0 ? format_bytes(bytes) : ""; }

double share_of_ranks_time(const Report& report, double seconds) {
  return report.all_time > 0 ? seconds / (report.all_time * report.ranks) : 0;
}

}  // namespace

double possible_waiting_time(const Report& report) {
  const std::vector<double>& times = report.profile->possible_waiting_times;
  return std::accumulate(times.begin(), times.end(), 0.0) / report.agents;
}

std::string polling_remark(const Report& report) {
  const double share = share_of_ranks_time(report, possible_waiting_time(report) * report.agents);
  if (share < 0.005) return "";
  return fmt::format(
      "Possible waiting: {} of the ranks' time passed between failed polls, and counts as work. If "
      "it was all waiting, the efficiency is {:.2f}.",
      format_percent(share), std::max(report.efficiency() - share, 0.0));
}

std::vector<Cells> call_cells(const Report& report, std::size_t most) {
  std::vector<Cells> cells{{"call", "count", "share", "mean", "longest", "sent", "received"}};
  for (const CallTime& call : report.profile->calls) {
    if (cells.size() > most) break;
    cells.push_back({call.name, std::to_string(call.calls),
                     format_percent(share_of_ranks_time(report, call.time)),
                     format_seconds(call.time / report.ranks), format_seconds(call.longest_time),
                     bytes_if_any(call.bytes_sent), bytes_if_any(call.bytes_received)});
  }
  return cells;
}

}  // namespace granule::measure
