#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <granule/measure/profile.hpp>
#include <granule/measure/table.hpp>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

namespace granule {

/// One agent's time in a named region.
struct RegionTime {
  std::string name;
  std::uint64_t calls = 0;
  double time = 0;
  /// The part of `time` that was interaction.
  double interaction_time = 0;

  bool operator==(const RegionTime&) const = default;
};

/// What one rank did. Its bytes and messages include distributing and gathering.
struct RankRow {
  int rank = 0;
  /// False for a dedicated host.
  bool is_agent = true;
  /// From having the data to having finished, in seconds.
  double agent_time = 0;
  double interaction_time = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t messages_sent = 0;
  std::uint64_t messages_received = 0;
  std::vector<RegionTime> regions;

  /// The seconds in which it computed.
  double work_time() const { return agent_time - interaction_time; }
  bool operator==(const RankRow&) const = default;
};

/// A named region, over all agents. One that never entered it counts with no time.
struct Region {
  std::string name;
  std::uint64_t calls = 0;
  double mean_time = 0;
  double longest_time = 0;
  double mean_interaction_time = 0;
};

/// Where the ranks' time was lost, as fractions that add up to 1 - efficiency.
struct Loss {
  /// Agents waited for their data.
  double distributing = 0;
  /// The host collected results after the last agent had finished.
  double gathering = 0;
  /// Agents had less work than the busiest one.
  double imbalance = 0;
  /// Interaction that imbalance does not explain.
  double communication = 0;
  /// A dedicated host does no work.
  double idle_host = 0;

  /// The sum of the five.
  double total() const { return distributing + gathering + imbalance + communication + idle_host; }
};

/// The figures of a run that every rank gets. Times are in seconds.
struct Summary {
  int ranks = 1;
  /// One fewer than the ranks, if the host is dedicated.
  int agents = 1;
  /// Distributing, computing and gathering, as the host saw them.
  double all_time = 0;
  /// The mean over agents, from having the data to having finished.
  double agent_time = 0;
  /// The mean over agents of the time spent communicating with each other, waiting included.
  double interaction_time = 0;
  /// The greatest agent time.
  double longest_agent_time = 0;
  /// The greatest agent time less interaction time.
  double longest_work_time = 0;
  /// From the last agent's finish to the end.
  double gathering_time = 0;
  /// What the caller measured for the same job without Granule.
  std::optional<double> serial_time;

  /// The share of the run in which agents had their data. Low if distributing and gathering are
  /// slow.
  double macro() const;
  /// The share of that in which ranks worked. Low if agents talk or wait much.
  double micro() const;
  /// The work of all agents together: the time that one alone is inferred to need.
  double single_time() const { return (agent_time - interaction_time) * agents; }
  /// The single time over the all time.
  double speedup() const { return efficiency() * ranks; }
  /// The share of all ranks' time that was work.
  double efficiency() const { return macro() * micro(); }
  /// Unlike `speedup`, it does not count the parallel algorithm's extra work as a gain.
  std::optional<double> true_speedup() const;
  /// The rest of their time, by its cause.
  Loss loss() const;
  /// The POP metrics: mean work over the longest, and the longest work over the all time. If every
  /// rank is an agent, their product is the efficiency.
  double load_balance() const;
  double communication_efficiency() const;

  bool operator==(const Summary&) const = default;
};

/// Where the time of a run went. Only the host's has rows and regions.
struct Report : Summary {
  /// One for each rank.
  std::vector<RankRow> rows;
  /// Only `granule profile` gives one.
  std::optional<Profile> profile;

  /// In the order in which they were first entered.
  std::vector<Region> regions() const;

  bool operator==(const Report&) const = default;
};

/// Sums up one row for each rank. `all_time` is raised to the longest agent time if it is shorter.
Report make_report(std::vector<RankRow> rows, double all_time, double gathering_time);

/// A short table, and a sentence that names the largest loss. `fmt` and streams print the same.
std::string to_string(const Report& report);
std::ostream& operator<<(std::ostream& stream, const Report& report);
/// All of the report, with its derived figures.
std::string to_json(const Report& report);
/// A header, and a line for each rank.
std::string to_csv(const Report& report);
/// Reads what `to_json` wrote, in this release or an earlier one. Throws `Error` otherwise.
Report report_from_json(std::string_view json);

namespace measure {

// Parts of the text, which pages show too. A table's first row is its header.
std::vector<Cells> rank_cells(const std::vector<RankRow>& rows);
std::vector<Cells> region_cells(const std::vector<Region>& regions);

}  // namespace measure
}  // namespace granule

/// Prints `to_string(report)`.
template <>
struct fmt::formatter<granule::Report> {
  constexpr auto parse(format_parse_context& context) const { return context.begin(); }
  format_context::iterator format(const granule::Report& report, format_context& context) const;
};
