#include <granule/measure/csv.hpp>

#include "reproduce/gallery.hpp"
#include "reproduce/papers.hpp"
#include "reproduce/runs.hpp"
#include "reproduce/stream_plan.hpp"
#include "reproduce/testbed.hpp"

namespace app::reproduce {
namespace {

std::string three_decimals(double value) { return fmt::format("{:.3f}", value); }

const char* sending_text(Method method) {
  if (method == Method::blocking) return "blocking sends";
  return method == Method::two_buffers ? "two buffers" : "growing window";
}

// Builds the page table by table, and the CSV beside it.
class StreamPage {
 public:
  StreamPage(const Arguments& arguments, const Runs& results)
      : arguments_(arguments), results_(results) {}

  const std::string& csv() const { return csv_; }
  double worst_share_of_ideal() const { return worst_share_of_ideal_; }

  Html times() {
    std::vector<Cells> cells{
        {"frames", "time (s)", "of the ideal", "published time (s)", "published delay"}};
    for (const PublishedRow& row : published_by_frames) {
      const Result& run = add_line("1", row, 3);
      cells.push_back({std::to_string(row.frames), two_decimals(run.summary.all_time),
                       three_decimals(share_of_ideal(run)), two_decimals(row.three_machines),
                       three_decimals(row.delay)});
    }
    return element("h2", "Table 1: three machines") + table(cells, ">>>>>");
  }

  Html speedups() {
    std::vector<Cells> cells{{"frames", "1 machine (s)", "speedup", "speedup / 3",
                              "published 1 machine (s)", "published speedup / 3"}};
    for (const PublishedRow& row : published_by_frames) {
      cells.push_back({std::to_string(row.frames),
                       two_decimals(add_line("2", row, 1).summary.all_time),
                       two_decimals(speedup(row)), three_decimals(speedup(row) / 3),
                       two_decimals(row.one_machine), two_decimals(row.speedup_over_three)});
    }
    return element("h2", "Table 2: against one machine") + table(cells, ">>>>>>");
  }

  Html latencies() {
    std::vector<Cells> cells{{"added latency (ms)", "time (s)", "of the ideal", "speedup / 3",
                              "published time (s)", "published delay", "published speedup / 3"}};
    for (const PublishedRow& row : published_by_latency) {
      const Result& run = add_line("3", row, 3);
      cells.push_back({fmt::format("{:.3g}", 1000 * run.trial.latency),
                       two_decimals(run.summary.all_time), three_decimals(share_of_ideal(run)),
                       three_decimals(speedup(row) / 3), two_decimals(row.three_machines),
                       two_decimals(row.delay), two_decimals(row.speedup_over_three)});
    }
    return element("h2", "Table 3: 100 frames, with latency") + table(cells, ">>>>>>>");
  }

  Html long_links() {
    const std::vector<Trial> trials = long_link_trials(arguments_);
    std::map<double, Cells> rows;
    std::map<Method, Series> lines;
    for (const Trial& trial : trials) {
      const Result& run = result_of(trial);
      add_line("long-link", run, nullptr);
      double latency = 1000 * trial.latency;
      double share = run.steady_rate * trial.stage_time;
      rows.try_emplace(latency, Cells{fmt::format("{:g}", latency)})
          .first->second.push_back(three_decimals(share));
      lines.try_emplace(trial.method, Series{sending_text(trial.method), Series::Style::line})
          .first->second.points.push_back({latency, share});
    }
    std::vector<Cells> cells{{"latency (ms)", sending_text(Method::blocking),
                              sending_text(Method::two_buffers), sending_text(Method::window)}};
    for (const auto& [latency, row] : rows) cells.push_back(row);
    Chart chart{"Steady rate on a long link",
                {"latency (ms)", 0, 1.05 * rows.rbegin()->first},
                {"share of the ideal rate", 0, 1.05}};
    for (const auto& [method, line] : lines) chart.series.push_back(line);
    return element("h2", "The case that the paper left out") +
           element(
               "p",
               fmt::format(
                   "Its latency was always well under a frame's work. Here each stage takes {:g} "
                   "ms, and the latency is far longer. The figures are the rate over the second "
                   "half of each run, as a share of the stages' own. Two buffers carry two frames "
                   "in a round trip; Granule's default window grows until it covers one.",
                   1000 * trials.front().stage_time)) +
           table(cells, ">>>>") +
           gallery(save_figure(arguments_.folder, "long-link", chart, "Higher is better."));
  }

 private:
  const Result& result_of(const Trial& trial) const {
    return *std::ranges::find(results_, trial, &Result::trial);
  }

  double speedup(const PublishedRow& row) const {
    return result_of(trial_for(row, 1, arguments_)).summary.all_time /
           result_of(trial_for(row, 3, arguments_)).summary.all_time;
  }

  // The first frame passes all stages and both links; each later one follows a stage's time behind.
  double ideal_time(const Trial& trial) const {
    auto frames = static_cast<double>(trial.size);
    if (trial.ranks == 1) return 3 * frames * trial.stage_time;
    double link = trial.latency;
    if (arguments_.simulate)
      link += testbed::fast_ethernet_latency + trial.frame_bytes / testbed::ethernet_rate(100e6);
    return (frames + 2) * trial.stage_time + 2 * link;
  }

  double share_of_ideal(const Result& run) const {
    return ideal_time(run.trial) / run.summary.all_time;
  }

  const Result& add_line(const char* table_name, const PublishedRow& row, int ranks) {
    const Result& run = result_of(trial_for(row, ranks, arguments_));
    worst_share_of_ideal_ = std::min(worst_share_of_ideal_, share_of_ideal(run));
    add_line(table_name, run, &row);
    return run;
  }

  void add_line(const char* table_name, const Result& run, const PublishedRow* row) {
    const Trial& trial = run.trial;
    granule::measure::CsvLine line;
    line.add("table", table_name);
    line.add("sending", name_of(trial.method));
    line.add("machines", trial.ranks);
    line.add("frames", trial.size);
    line.add("stage_time", trial.stage_time);
    line.add("latency_ms", 1000 * trial.latency);
    line.add("time", run.summary.all_time);
    line.add("ideal_time", ideal_time(trial));
    line.add("share_of_ideal", share_of_ideal(run));
    line.add("steady_rate", run.steady_rate);
    auto add_for_row = [&](const char* column, auto value_of) {
      row != nullptr ? line.add(column, value_of()) : line.add(column, "");
    };
    add_for_row("speedup", [&] { return speedup(*row); });
    add_for_row("speedup_over_3", [&] { return speedup(*row) / 3; });
    add_for_row("published_time",
                [&] { return trial.ranks == 1 ? row->one_machine : row->three_machines; });
    add_for_row("published_delay", [&] { return row->delay; });
    add_for_row("published_speedup_over_3", [&] { return row->speedup_over_three; });
    csv_ += (csv_.empty() ? line.header() : "") + line.values();
  }

  const Arguments& arguments_;
  const Runs& results_;
  std::string csv_;
  double worst_share_of_ideal_ = 1;
};

std::string stream_machines_text(const Arguments& arguments) {
  if (arguments.simulate) {
    return "These runs were simulated by SimGrid: Granule's own pipeline, on three machines with "
           "Ethernet of 100 Mbit/s. Each stage takes 1.51 s for a frame of 320 by 240 pixels, and "
           "a frame travels from when it is sent, as a progress thread would have it. Serializing "
           "takes no simulated time, whereas it was most of the paper's overhead.";
  }
  return fmt::format(
      "These runs were measured on real ranks, with Granule's own pipeline. The stages sleep, and "
      "the latency is added by holding back each message as it arrives. Both are {:g} times "
      "shorter than the paper's, so compare the ratios and not the times.",
      time_scale(arguments));
}

}  // namespace

std::string publish_stream(const Arguments& arguments, const Runs& results) {
  StreamPage parts(arguments, results);
  Html tables = parts.times();
  tables += parts.speedups();
  tables += parts.latencies();
  tables += parts.long_links();
  save_file(arguments.folder + "/tables.csv", parts.csv());

  std::string finding = fmt::format(
      "The worst cell of the paper's three tables reaches {:.3f} of the ideal, which counts "
      "filling the pipeline and the latency.",
      parts.worst_share_of_ideal());
  std::string warning = "Ranks outnumbered cores. The stages sleep, so that costs them little.";
  Html body =
      element("p",
              "This reruns the experiment of M. Sekiguchi, K. Shudo, H. Sugino and Y. Muraoka, "
              "“Stream Calculation: a runtime system for global computing”: a video passes through "
              "three stages that take equally long. The paper does not define its delay column, so "
              "that is shown as printed.") +
      element("p", Html(stream_machines_text(arguments) + " All runs are in ") +
                       element("a", Html("tables.csv"), {{"href", "tables.csv"}}) + Html(".")) +
      element("p", finding, "finding");
  if (arguments.quick && !arguments.simulate)
    body +=
        element("p", "This was a quick run, with stages too short for a fair measure.", "warning");
  if (any_crowded(results)) body += element("p", warning, "warning");
  save_file(arguments.folder + "/index.html",
            page("Stream calculation, reproduced", body + tables));
  return fmt::format("{}{}\n", any_crowded(results) ? "Warning: " + warning + '\n' : "", finding);
}

}  // namespace app::reproduce
