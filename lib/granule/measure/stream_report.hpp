#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <granule/measure/table.hpp>
#include <iosfwd>
#include <string>
#include <vector>

namespace granule {

/// What a stage has done. Times are in seconds.
struct StageCounters {
  /// The items that it has read; for a source, written.
  std::uint64_t items = 0;
  /// Working.
  double busy = 0;
  /// Waiting for input.
  double starved = 0;
  /// Waiting for room for its output.
  double blocked = 0;

  bool operator==(const StageCounters&) const = default;
};

/// What a stage did on one rank.
struct StageShare : StageCounters {
  int rank = 0;

  bool operator==(const StageShare&) const = default;
};

/// One stage, summed over the ranks that ran it. Maps and filters that follow each other wait as
/// one, and the first counts it.
struct StageRow : StageCounters {
  std::string name;
  /// "source", "map", "filter", "scan", "stage" or "sink".
  std::string kind;
  /// One for each rank that ran it.
  std::vector<StageShare> shares;

  /// Counts what it did on `rank`.
  void add(int rank, const StageCounters& share);
  bool operator==(const StageRow&) const = default;
};

/// A scan that went to another rank, or a share of a map's items that did.
struct StageMove {
  /// Seconds since the run began.
  double time = 0;
  /// An index into the stages.
  std::size_t stage = 0;
  /// The rank that it left, and the one that it went to.
  int from = 0;
  int to = 0;
  /// "heavy stage", "slow rank", "making room", "blocked rank" or "requested".
  std::string cause;

  void serialize(auto& archive, unsigned /*version*/) {
    archive & time & stage & from & to & cause;
  }
  bool operator==(const StageMove&) const = default;
};

/// A rank that needed `factor` times as long for its work as others did, or as it once had.
struct SlowRank {
  int rank = 0;
  double factor = 1;

  bool operator==(const SlowRank&) const = default;
};

/// Where the time of a pipeline's run went. Times are in seconds.
struct StreamReport {
  int ranks = 1;
  /// The items that the sink read.
  std::uint64_t items = 0;
  /// Until the last stage ended.
  double all_time = 0;
  /// Until the sink read its first item, or 0 if there was none.
  double first_item_time = 0;
  /// Whether a request to stop cut the stream short.
  bool stopped = false;
  /// From the source to the sink.
  std::vector<StageRow> stages;
  /// The index of the stage to make faster: the heaviest on the ranks that set the pace.
  std::size_t bottleneck = 0;
  /// An estimate from the stages' work alone, if they were placed on one more rank.
  double time_saved_by_another_rank = 0;
  /// In the order in which they were made.
  std::vector<StageMove> moves;
  /// As they were last seen.
  std::vector<SlowRank> slow_ranks;

  /// The work of all stages together: the time that one rank is inferred to need.
  double single_time() const;
  /// The single time over the all time.
  double speedup() const;
  /// The share of all ranks' time that was work.
  double efficiency() const { return speedup() / ranks; }
  /// How many times faster the run would be with one more rank. 1 is no gain.
  double gain_from_another_rank() const;

  bool operator==(const StreamReport&) const = default;
};

/// A short table, and a sentence that names the bottleneck. `fmt` and streams print the same.
std::string to_string(const StreamReport& report);
std::ostream& operator<<(std::ostream& stream, const StreamReport& report);
/// All of the report, with its derived figures.
std::string to_json(const StreamReport& report);
/// A header, and a line for each stage.
std::string to_csv(const StreamReport& report);
/// Reads what `to_json` wrote, in this release or an earlier one. Throws `Error` otherwise.
StreamReport stream_report_from_json(std::string_view json);

namespace measure {

// Parts of the text, which pages show too. A table's first row is its header.
std::vector<Cells> stage_cells(const StreamReport& report);
std::vector<Cells> move_cells(const StreamReport& report);
std::string name_bottleneck(const StreamReport& report);

}  // namespace measure
}  // namespace granule

/// Prints `to_string(report)`.
template <>
struct fmt::formatter<granule::StreamReport> : fmt::formatter<fmt::string_view> {
  auto format(const granule::StreamReport& report, format_context& context) const {
    return formatter<string_view>::format(granule::to_string(report), context);
  }
};
