// A stream's report as JSON and as CSV.

#include <granule/measure/csv.hpp>
#include <granule/measure/json.hpp>
#include <granule/measure/stream_report.hpp>

namespace granule {
namespace {

void visit_stream(auto& report, auto visit) {
  visit("ranks", report.ranks);
  visit("items", report.items);
  visit("all_time", report.all_time);
  visit("first_item_time", report.first_item_time);
  visit("stopped", report.stopped);
  visit("bottleneck", report.bottleneck);
  visit("time_saved_by_another_rank", report.time_saved_by_another_rank);
}

// These follow from the rest, and are saved only for the reader's convenience.
void visit_stream_derived(const StreamReport& report, auto visit) {
  visit("single_time", report.single_time());
  visit("speedup", report.speedup());
  visit("efficiency", report.efficiency());
  visit("gain_from_another_rank", report.gain_from_another_rank());
}

void visit_counters(auto& counters, auto visit) {
  visit("items", counters.items);
  visit("busy", counters.busy);
  visit("starved", counters.starved);
  visit("blocked", counters.blocked);
}

void visit_stage(auto& stage, auto visit) {
  visit("name", stage.name);
  visit("kind", stage.kind);
  visit_counters(stage, visit);
}

void visit_share(auto& share, auto visit) {
  visit("rank", share.rank);
  visit_counters(share, visit);
}

void visit_move(auto& move, auto visit) {
  visit("time", move.time);
  visit("stage", move.stage);
  visit("from", move.from);
  visit("to", move.to);
  visit("cause", move.cause);
}

void visit_slow_rank(auto& slow, auto visit) {
  visit("rank", slow.rank);
  visit("factor", slow.factor);
}

// Reports of the first release lack some lists.
const measure::Parsed& list_in(const measure::Parsed& json, const char* name) {
  static const measure::Parsed none = measure::Parsed::array();
  return json.contains(name) ? json.at(name) : none;
}

}  // namespace

StreamReport measure::load_stream_report(const Parsed& json) {
  StreamReport report;
  visit_stream(report, measure::loading_from(json));
  for (const Parsed& saved : json.at("stages")) {
    StageRow& stage = report.stages.emplace_back();
    visit_stage(stage, measure::loading_from(saved));
    for (const Parsed& share : saved.at("shares")) {
      visit_share(stage.shares.emplace_back(), measure::loading_from(share));
    }
  }
  for (const Parsed& saved : list_in(json, "moves")) {
    visit_move(report.moves.emplace_back(), measure::loading_from(saved));
    if (report.moves.back().stage >= report.stages.size()) {
      throw Error("the report has a move of none of its stages");
    }
  }
  for (const Parsed& saved : list_in(json, "slow_ranks")) {
    visit_slow_rank(report.slow_ranks.emplace_back(), measure::loading_from(saved));
  }
  if (report.ranks < 1) throw Error(fmt::format("the report has {} ranks", report.ranks));
  if (report.bottleneck >= report.stages.size()) {
    throw Error("the report's bottleneck is none of its stages");
  }
  return report;
}

std::string to_json(const StreamReport& report) {
  measure::Json json = measure::start_json(measure::stream_kind);
  visit_stream(report, measure::saving_in(json));
  visit_stream_derived(report, measure::saving_in(json));
  measure::Json& stages = json["stages"] = measure::Json::array();
  for (const StageRow& stage : report.stages) {
    measure::Json& saved = stages.emplace_back();
    visit_stage(stage, measure::saving_in(saved));
    measure::Json& shares = saved["shares"] = measure::Json::array();
    for (const StageShare& share : stage.shares) {
      visit_share(share, measure::saving_in(shares.emplace_back()));
    }
  }
  measure::Json& moves = json["moves"] = measure::Json::array();
  for (const StageMove& move : report.moves) {
    visit_move(move, measure::saving_in(moves.emplace_back()));
  }
  measure::Json& slow_ranks = json["slow_ranks"] = measure::Json::array();
  for (const SlowRank& slow : report.slow_ranks) {
    visit_slow_rank(slow, measure::saving_in(slow_ranks.emplace_back()));
  }
  return measure::finish_json(json);
}

std::string to_csv(const StreamReport& report) {
  measure::CsvLine whole;
  whole.add("format", measure::report_format);
  whole.add("kind", measure::stream_kind);
  auto add = [&](std::string_view name, auto value) { whole.add(name, value); };
  visit_stream(report, add);
  visit_stream_derived(report, add);

  std::string text;
  for (std::size_t index = 0; index < report.stages.size(); ++index) {
    measure::CsvLine line = whole;
    line.add("stage", index);
    visit_stage(report.stages[index], [&](std::string_view name, const auto& value) {
      line.add(fmt::format("stage_{}", name), value);
    });
    line.add("stage_ranks", report.stages[index].shares.size());
    if (text.empty()) text = line.header();
    text += line.values();
  }
  return text;
}

}  // namespace granule
