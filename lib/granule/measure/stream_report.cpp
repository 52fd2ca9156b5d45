#include <granule/measure/stream_report.hpp>
#include <granule/measure/table.hpp>
#include <ostream>

namespace granule {
namespace {

// Such as "0, 2-5".
std::string list_ranks(const std::vector<StageShare>& shares) {
  constexpr std::size_t longest = 24;
  std::string list;
  for (std::size_t first = 0, last = 0; first < shares.size(); first = ++last) {
    while (last + 1 < shares.size() && shares[last + 1].rank - 1 == shares[last].rank) ++last;
    list += fmt::format("{}{}", first > 0 ? ", " : "", shares[first].rank);
    if (last > first) list += fmt::format("-{}", shares[last].rank);
  }
  return list.size() <= longest ? list : measure::format_count(shares.size(), "rank");
}

std::string list_moves(const StreamReport& report) {
  constexpr std::size_t most = 20;
  if (report.moves.empty()) return "";
  std::vector<measure::Cells> rows = measure::move_cells(report);
  rows.resize(std::min(rows.size(), most + 1));
  std::string text = measure::format_table(rows, "><>><");
  if (report.moves.size() > most) text += fmt::format("and {} more\n", report.moves.size() - most);
  return text + '\n';
}

}  // namespace

std::vector<measure::Cells> measure::stage_cells(const StreamReport& report) {
  std::vector<measure::Cells> rows{{"stage", "ranks", "items", "busy", "starved", "blocked"}};
  for (const StageRow& stage : report.stages) {
    rows.push_back({stage.name, list_ranks(stage.shares), std::to_string(stage.items),
                    measure::format_seconds(stage.busy), measure::format_seconds(stage.starved),
                    measure::format_seconds(stage.blocked)});
  }
  return rows;
}

std::vector<measure::Cells> measure::move_cells(const StreamReport& report) {
  std::vector<measure::Cells> rows{{"after", "moved", "from rank", "to rank", "cause"}};
  for (const StageMove& move : report.moves) {
    rows.push_back({measure::format_seconds(move.time),
                    fmt::format("{} (stage {})", report.stages.at(move.stage).name, move.stage + 1),
                    std::to_string(move.from), std::to_string(move.to), move.cause});
  }
  return rows;
}

std::string measure::name_bottleneck(const StreamReport& report) {
  constexpr double least_gain = 1.01;
  double gain = report.gain_from_another_rank();
  std::string sentence = fmt::format(
      "The bottleneck is '{}' (stage {} of {}). One more rank would {}.",
      report.stages.at(report.bottleneck).name, report.bottleneck + 1, report.stages.size(),
      gain < least_gain ? "gain nothing" : fmt::format("make the run {:.2f} times as fast", gain));
  for (const SlowRank& slow : report.slow_ranks) {
    sentence += fmt::format(" Rank {} was {:.1f} times slower.", slow.rank, slow.factor);
  }
  std::string line = measure::format_table({{sentence}}, "<");  // It makes the name harmless.
  line.pop_back();
  return line;
}

void StageRow::add(int rank, const StageCounters& share) {
  items += share.items;
  busy += share.busy;
  starved += share.starved;
  blocked += share.blocked;
  shares.push_back({share, rank});
}

double StreamReport::single_time() const {
  double total = 0;
  for (const StageRow& stage : stages) total += stage.busy;
  return total;
}

double StreamReport::speedup() const { return all_time > 0 ? single_time() / all_time : 1; }

double StreamReport::gain_from_another_rank() const {
  double shorter = all_time - time_saved_by_another_rank;
  return shorter > 0 ? all_time / shorter : 1;
}

std::string to_string(const StreamReport& report) {
  std::string text = fmt::format(
      "{} on {} in {}{}: speedup {:.2f}, efficiency {:.2f}",
      measure::format_count(report.items, "item"), measure::format_count(report.ranks, "rank"),
      measure::format_seconds(report.all_time), report.stopped ? ", then stopped" : "",
      report.speedup(), report.efficiency());
  if (report.items > 0) {
    text += fmt::format(", first item after {}", measure::format_seconds(report.first_item_time));
  }
  if (report.stages.empty()) return text;
  return text + "\n\n" + measure::format_table(measure::stage_cells(report), "<<>>>>") + '\n' +
         list_moves(report) + measure::name_bottleneck(report);
}

std::ostream& operator<<(std::ostream& stream, const StreamReport& report) {
  return stream << to_string(report);
}

}  // namespace granule
