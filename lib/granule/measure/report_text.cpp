#include <algorithm>
#include <array>
#include <granule/measure/profile_text.hpp>
#include <granule/measure/report.hpp>
#include <granule/measure/table.hpp>
#include <ostream>

namespace granule {
namespace {

using measure::Cells;
using measure::format_bytes;
using measure::format_count;
using measure::format_percent;
using measure::format_seconds;
using measure::format_table;

constexpr std::size_t most_rows = 8;
constexpr std::size_t most_calls = 10;

struct Cause {
  const char* name;
  const char* explanation;
  double share;
};

std::array<Cause, 5> causes_of(const Loss& loss) {
  return {{{"distributing", "distributing the data", loss.distributing},
           {"gathering", "gathering the results", loss.gathering},
           {"imbalance", "imbalance between the agents", loss.imbalance},
           {"communication", "communication between the agents", loss.communication},
           {"idle host", "the idle host", loss.idle_host}}};
}

std::string headline(const Report& report) {
  std::string text =
      fmt::format("{} on {}: efficiency {:.2f} = macro {:.2f} x micro {:.2f}",
                  format_count(report.agents, "agent"), format_count(report.ranks, "rank"),
                  report.efficiency(), report.macro(), report.micro());
  if (report.profile) {
    text += fmt::format("\nPOP: load balance {:.2f}, communication efficiency {:.2f}",
                        report.load_balance(), report.communication_efficiency());
  }
  return text + '\n';
}

std::string times_and_losses(const Report& report) {
  std::vector<Cells> rows{{"all time", format_seconds(report.all_time)},
                          {"agent time", format_seconds(report.agent_time)},
                          {"interaction time", format_seconds(report.interaction_time)},
                          {"speedup", fmt::format("{:.2f}", report.speedup())},
                          report.true_speedup()
                              ? Cells{"true speedup", fmt::format("{:.2f}", *report.true_speedup())}
                              : Cells{"", ""}};
  auto row = rows.begin();
  for (const Cause& cause : causes_of(report.loss())) {
    row->insert(row->end(),
                {row == rows.begin() ? "  lost to" : "", cause.name, format_percent(cause.share)});
    ++row;
  }
  return format_table(rows, "<><<>");
}

// Of many ranks, it shows the host and the two ends of the spread of work.
std::string rank_table(std::vector<RankRow> rows) {
  if (rows.size() <= most_rows) return format_table(measure::rank_cells(rows), "<>>>>>>");
  std::ranges::sort(rows.begin() + 1, rows.end(), {}, &RankRow::work_time);
  rows.erase(rows.begin() + 3, rows.end() - 2);
  std::ranges::sort(rows, {}, &RankRow::rank);
  return rank_table(rows) + "(the host, and the two ranks with the least and the most work)\n";
}

std::string verdict(const Report& report) {
  Cause largest = std::ranges::max(causes_of(report.loss()), {}, &Cause::share);
  if (largest.share < 0.0005) return "No time was lost.";
  return fmt::format("The largest loss is {}: {} of the ranks' time.", largest.explanation,
                     format_percent(largest.share));
}

std::string profile_and_verdict(const Report& report) {
  std::string text;
  if (!report.profile->calls.empty()) {
    text = format_table(measure::call_cells(report, most_calls), "<>>>>>>") + '\n';
  }
  text += verdict(report);
  if (std::string polling = measure::polling_remark(report); !polling.empty())
    text += '\n' + polling;
  if (report.profile->cut_short.empty()) return text;
  return text + "\nThis profile is incomplete. " + report.profile->cut_short;
}

}  // namespace

std::vector<Cells> measure::rank_cells(const std::vector<RankRow>& rows) {
  std::vector<Cells> cells{
      {"rank", "work", "interaction", "sent", "messages", "received", "messages"}};
  for (const RankRow& row : rows) {
    cells.push_back({std::to_string(row.rank),
                     row.is_agent ? format_seconds(row.work_time()) : "host",
                     row.is_agent ? format_seconds(row.interaction_time) : "",
                     format_bytes(row.bytes_sent), std::to_string(row.messages_sent),
                     format_bytes(row.bytes_received), std::to_string(row.messages_received)});
  }
  return cells;
}

std::vector<Cells> measure::region_cells(const std::vector<Region>& regions) {
  std::vector<Cells> cells{{"region", "calls", "mean", "longest", "interaction"}};
  for (const Region& region : regions) {
    cells.push_back({region.name, std::to_string(region.calls), format_seconds(region.mean_time),
                     format_seconds(region.longest_time),
                     format_seconds(region.mean_interaction_time)});
  }
  return cells;
}

std::string to_string(const Report& report) {
  std::string text = headline(report) + '\n' + times_and_losses(report) + '\n';
  if (report.rows.size() > 1) text += rank_table(report.rows) + '\n';
  if (auto regions = report.regions(); !regions.empty())
    text += format_table(measure::region_cells(regions), "<>>>>") + '\n';
  return text + (report.profile ? profile_and_verdict(report) : verdict(report));
}

std::ostream& operator<<(std::ostream& stream, const Report& report) {
  return stream << to_string(report);
}

}  // namespace granule

fmt::format_context::iterator fmt::formatter<granule::Report>::format(
    const granule::Report& report, format_context& context) const {
  return fmt::format_to(context.out(), "{}", granule::to_string(report));
}
