#include <filesystem>

#include "figures/chart.hpp"
#include "report/sections.hpp"
#include "support/catch.hpp"

using granule::Report;
using test::contains;

namespace {

// `work` seconds shared evenly, after which each agent talks for `talk`.
app::Named<Report> run_on(int ranks, double work, double talk) {
  std::vector<granule::RankRow> rows(ranks,
                                     {.agent_time = work / ranks + talk, .interaction_time = talk});
  return {std::to_string(ranks), granule::make_report(rows, work / ranks + talk + 0.01, 0)};
}

const std::string hostile = "<script>\"'`touch oops`\n!touch oops @x {/Symbol a}_b &";

}  // namespace

TEST_CASE("a run's page names its largest loss, and has a bar for each rank") {
  std::string html = app::section(run_on(4, 8, 2).report).markup();
  CHECK_THAT(html, contains("The largest loss is communication: 49.9%"));
  CHECK_THAT(html, contains("fewer and larger messages"));
  CHECK_THAT(html, contains("title=\"work 49.9%, interaction 49.9%, outside the kernel 0.2%\""));
  CHECK_THAT(app::section(run_on(4, 8, 0).report).markup(), contains("Little time is lost"));
}

TEST_CASE("a series says where more ranks stopped paying, and which loss grows") {
  std::string html = app::series_section({run_on(16, 8, 1.6), run_on(1, 8, 0), run_on(8, 8, 0.8),
                                          run_on(4, 8, 0.4)})
                         .markup();
  CHECK_THAT(html, contains("stopped paying past 8 ranks"));
  CHECK_THAT(html, contains("grows fastest is communication"));
  CHECK_THAT(html, contains("Macro against micro"));
  CHECK_THAT(app::series_section({run_on(1, 8, 0), run_on(2, 8, 0)}).markup(),
             contains("still paid at 2"));
  CHECK_THAT(app::series_section({run_on(1, 1, 0), run_on(4, 4, 0)}).markup(),
             contains("because the job grew, they paid up to 4"));
  CHECK_THAT(app::series_section({run_on(2, 0, 0), run_on(2, 0, 0)}).markup(),
             contains("nothing of scaling"));
}

TEST_CASE("a pipeline's page names its bottleneck, and names stay text") {
  granule::StreamReport report{
      .ranks = 2, .items = 10, .all_time = 4, .stages = {{}, {}}, .bottleneck = 1};
  report.stages[0].add(0, {.items = 10, .busy = 1, .blocked = 3});
  report.stages[1].add(1, {.items = 10, .busy = 4});
  report.stages[1].name = hostile;
  report.moves = {{0.5, 1, 0, 1, "slow rank"}, {0.75, 1, 1, 0, hostile}};
  std::string html = app::section(report).markup();
  CHECK_THAT(html, contains("<h3>Moves</h3>") && contains("slow rank"));
  CHECK_THAT(html, contains("The largest loss is imbalance: 37.5%"));
  CHECK_THAT(html, contains("busy 25.0%, blocked on output 75.0%"));
  CHECK_THAT(html, contains("bottleneck is &#39;&#60;script&#62;"));
  CHECK_THAT(html, !contains("<script"));
}

TEST_CASE("names stay text in gnuplot") {
  app::Series series{hostile, app::Series::Style::dots, {{1, 2, hostile}, {2, 3}}};
  std::string svg = draw({hostile, {hostile}, {hostile}, {series}}, app::ChartFormat::svg);
  CHECK_THAT(svg, contains("'`touch oops` !touch oops @x {/Symbol a}_b &amp;"));
  CHECK_THAT(svg, !contains("<script"));
  CHECK_FALSE(std::filesystem::exists("oops"));
}
