#include <array>
#include <granule/files/file.hpp>
#include <granule/measure/csv.hpp>
#include <granule/measure/fields.hpp>

#include "reproduce/claims.hpp"
#include "reproduce/gallery.hpp"
#include "reproduce/granularity_charts.hpp"
#include "reproduce/papers.hpp"

namespace app::reproduce {
namespace {

using granule::Summary;

constexpr const char* crowding_warning =
    "Ranks outnumbered cores in some runs. A rank that waits for a core seems to work or to "
    "communicate, so those runs measure the scheduler as much as the algorithm. runs.csv marks "
    "them as crowded.";

std::string runs_csv(const Runs& results, int repeats) {
  std::string text;
  for (const Result& run : results) {
    granule::measure::CsvLine line;
    auto add = [&](std::string_view name, auto value) { line.add(name, value); };
    add("experiment", name_of(run.trial.problem));
    add("algorithm", name_of(run.trial.method));
    add("size", run.trial.size);
    granule::measure::visit_summary(run.summary, add);
    granule::measure::visit_derived(run.summary, add);
    granule::measure::visit_loss(run.summary.loss(), [&](const char* name, double share) {
      add(fmt::format("loss_{}", name), share);
    });
    add("repeats", repeats);
    add("lowest_efficiency", run.lowest_efficiency);
    add("highest_efficiency", run.highest_efficiency);
    add("crowded", run.crowded);
    text += (text.empty() ? line.header() : "") + line.values();
  }
  return text;
}

std::string machines_text(const Arguments& arguments, int repeats) {
  if (!arguments.simulate) {
    return fmt::format(
        "These runs were measured on real ranks, with all data in memory. Each point is the one of "
        "{} with the median time, and its bar spans them all.",
        granule::measure::format_count(repeats, "repeat"));
  }
  if (!arguments.platform_path.empty()) {
    return fmt::format(
        "These runs were simulated by SimGrid on the platform {}, with all data in memory and the "
        "library's own estimates of its work.",
        granule::files::in_quotes(arguments.platform_path));
  }
  return "These runs were simulated by SimGrid on a model of the paper's testbed: hosts of 1 MIPS "
         "on one shared Ethernet of 10 Mbit/s, with the text on their disks. Each sort is "
         "Granule's own, and pays for the comparisons that it makes. The costs are estimates from "
         "the machines' speeds, and none was fitted to a claim.";
}

Html claim_card(int number, const Claim& claim) {
  constexpr std::array styles{"verdict holds", "verdict partly", "verdict fails", "verdict"};
  Html criteria;
  for (const Criterion& criterion : claim.criteria) {
    const char* outcome = !criterion.met ? "Untested" : *criterion.met ? "Met" : "Missed";
    criteria += element("li", Html(criterion.statement + ". ") + element("b", outcome) +
                                  Html(fmt::format(": {}.", criterion.measured)));
  }
  Html heading =
      element("b", fmt::format("Claim {}. {} ", number, claim.statement)) +
      element("span", claim.verdict_text(), styles.at(static_cast<std::size_t>(claim.verdict())));
  return element("div", element("p", heading) + element("ul", criteria), {{"class", "claim"}});
}

// Builds the page part by part, saving its figures on the way.
class GranularityPage {
 public:
  GranularityPage(std::string folder, const Runs& results)
      : folder_(std::move(folder)),
        results_(results),
        claims_(judge_claims(runs(Problem::integers, Method::published),
                             runs(Problem::sentences, Method::published))) {}

  const std::vector<Claim>& claims() const { return claims_; }

  Html published() const {
    Html html = element("h2", "The seven claims") +
                element("p",
                        "The paper states them in words. The criteria are ours, and the local "
                        "sort, which it does not name, is std::sort.");
    for (int number = 1; const Claim& claim : claims_) html += claim_card(number++, claim);
    return html + element("h2", "Experiment 1: integers") +
           four_figures(Problem::integers, Method::published) +
           element("h2", "Experiment 2: sentences") +
           four_figures(Problem::sentences, Method::published);
  }

  Html quadratic() const {
    const Runs first = runs(Problem::integers, Method::quadratic);
    if (first.empty()) return {};
    Html html =
        element("h2", "If the local sort was quadratic") +
        element("p",
                fmt::format("With insertion sort in each agent, experiment 1's mean efficiency is "
                            "{:.2f}, against {:.2f}. That is no better program: it takes {:.1f} "
                            "times as long, and the paper's efficiency counts the wasted work as "
                            "useful. Here is claim 1 again, with any other whose verdict changes.",
                            mean(first, &Summary::efficiency),
                            mean(runs(Problem::integers, Method::published), &Summary::efficiency),
                            time_ratio(Problem::integers, Method::quadratic)));
    auto claims = judge_claims(first, runs(Problem::sentences, Method::published));
    for (int index = 0; index < std::ssize(claims); ++index) {
      if (index == 0 || claims[index].verdict() != claims_[index].verdict())
        html += claim_card(index + 1, claims[index]);
    }
    return html + four_figures(Problem::integers, Method::quadratic);
  }

  Html better_exchanges() const {
    std::vector<Cells> cells{
        {"experiment", "sort", "macro", "micro", "efficiency", "speed against the published"}};
    Html times;
    for (Problem problem : {Problem::integers, Problem::sentences}) {
      for (Method method : {Method::published, Method::tuned, Method::sample}) {
        auto average = [&](const Measure& measure) {
          return two_decimals(mean(runs(problem, method), measure));
        };
        cells.push_back({name_of(problem), title_of(method), average(&Summary::macro),
                         average(&Summary::micro), average(&Summary::efficiency),
                         fmt::format("{:.2f}×", 1 / time_ratio(problem, method))});
      }
      times += save_figure(folder_, fmt::format("time-{}", name_of(problem)),
                           sort_times(results_, problem), "Lower is better.");
    }
    Html html = element("h2", "Improving the exchange") +
                element("p",
                        "The tuned odd-even sort sends only what overlaps, merges on both "
                        "partners, and stops early. Sample sort moves each element about once. "
                        "Compare their times: a sort that does less work can be faster and yet "
                        "less efficient. The table has means over all runs.") +
                table(cells, "<<>>>>") + gallery(times);
    for (Method method : {Method::tuned, Method::sample}) {
      html += element(
          "details", element("summary", fmt::format("The eight figures for {}", title_of(method))) +
                         four_figures(Problem::integers, method) +
                         four_figures(Problem::sentences, method));
    }
    return html;
  }

  Html other_problems() const {
    return element("h2", "Other kinds of problem") +
           element("p",
                   "The paper leaves these for the future. A problem to the left is limited by "
                   "distributing and gathering, and one lower down by its agents' talk.") +
           gallery(save_figure(
               folder_, "kinds", kinds_of_problem(results_),
               "Each line runs from the fewest agents to the most, where it is marked. The sorts "
               "are of the most integers. The dashed curves join equal efficiencies."));
  }

 private:
  Runs runs(Problem problem, Method method) const { return runs_of(results_, problem, method); }

  // The geometric mean of a method's times, over the published sort's.
  double time_ratio(Problem problem, Method method) const {
    const Runs own = runs(problem, method);
    Runs published = runs(problem, Method::published);
    published.resize(own.size());
    auto log_time = [](const Summary& run) { return std::log(run.all_time); };
    return std::exp(mean(own, log_time) - mean(published, log_time));
  }

  Html four_figures(Problem problem, Method method) const {
    constexpr std::array captions{"Agents against speedup.", "Agents against efficiency.",
                                  "Macro granularity against efficiency.",
                                  "Micro granularity against efficiency."};
    const Runs own = runs(problem, method);
    Html figures;
    for (int number = 1; number <= 4; ++number) {
      std::string name =
          fmt::format("figure-4.{}.{}", problem == Problem::integers ? 3 : 4, number);
      if (method != Method::published) name = fmt::format("{}-{}", name_of(method), name);
      figures += save_figure(folder_, name, paper_figure(own, number), captions.at(number - 1));
    }
    return element("p",
                   fmt::format("Sizes: {}. The letters fan out sideways around each number of "
                               "agents, and the axes of granularity do not start at zero.",
                               letters_text(own)),
                   "note") +
           gallery(figures);
  }

  std::string folder_;
  const Runs& results_;
  std::vector<Claim> claims_;
};

}  // namespace

std::string publish_granularity(const Arguments& arguments, const Runs& results, int repeats) {
  save_file(arguments.folder + "/runs.csv", runs_csv(results, repeats));
  const GranularityPage parts(arguments.folder, results);
  Html body = element("p",
                      "This reruns the experiments of K. Araki, K. Okamura, Y. Fujii and M. "
                      "Hirabaru, “Efficiency and Granularity of Distributed Computation on LAN”. "
                      "The images of its figures are lost, and it has no data points, so the "
                      "results are compared with its text alone.") +
              element("p", Html(machines_text(arguments, repeats) + " All runs are in ") +
                               element("a", Html("runs.csv"), {{"href", "runs.csv"}}) + Html("."));
  if (arguments.quick)
    body += element("p", "This was a quick sweep, of fewer and smaller runs than the paper's.",
                    "warning");
  if (any_crowded(results)) body += element("p", crowding_warning, "warning");
  body += parts.published() + parts.quadratic() + parts.better_exchanges() + parts.other_problems();
  save_file(arguments.folder + "/index.html", page("Granularity, reproduced", body));

  std::string summary = any_crowded(results) ? fmt::format("Warning: {}\n", crowding_warning) : "";
  for (int number = 1; const Claim& claim : parts.claims())
    summary += fmt::format("Claim {}, {}: {}\n", number++, claim.verdict_text(), claim.statement);
  return summary;
}

}  // namespace app::reproduce
