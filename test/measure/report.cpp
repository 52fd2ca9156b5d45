#include <fstream>
#include <granule/core/error.hpp>
#include <granule/measure.hpp>
#include <random>
#include <sstream>

#include "support/catch.hpp"

using granule::RankRow;
using granule::Report;
using test::contains;

namespace {

Report sample(const std::string& region = "halo") {
  Report report =
      granule::make_report({{0, false, 0, 0, 4'000'000, 1500, 2, 2},
                            {1, true, 0.5, 0.25, 750, 2'000'000, 1, 1, {{region, 3, 0.25, 0.125}}},
                            {2, true, 0.75, 0.125, 750, 2'000'000, 1, 1}},
                           2, 0.25);
  report.serial_time = 1;
  return report;
}

Report random_report(std::mt19937& random) {
  std::uniform_real_distribution<double> fraction;
  std::vector<RankRow> rows(2 + random() % 30);
  rows[0].is_agent = random() % 2 == 0;
  for (int rank = 0; RankRow & row : rows) {
    row.rank = rank++;
    row.agent_time = row.is_agent ? fraction(random) : 0;
    row.interaction_time = row.agent_time * fraction(random);
  }
  double all_time = 2 * fraction(random);
  return granule::make_report(rows, all_time, fraction(random));
}

}  // namespace

TEST_CASE("efficiency is the paper's, and the losses add up to the rest") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    Report report = random_report(random);
    double work = 0;
    for (const RankRow& row : report.rows) work += row.agent_time - row.interaction_time;
    CHECK(report.speedup() == Approx(work / report.all_time));
    CHECK(report.macro() * report.micro() == Approx(work / report.all_time / report.ranks));
    CHECK(report.loss().total() == Approx(1 - report.efficiency()));
    CHECK((granule::report_from_json(to_json(report)) == report));
    CHECK(std::ranges::count(to_string(report), '\n') < 20);
  }
}

TEST_CASE("a run too short for the clock still has figures") {
  Report report = granule::make_report({RankRow{}}, 0, 0);
  CHECK(report.efficiency() == 1);
  CHECK(report.loss().total() == 0);
  CHECK_THAT(to_string(report), contains("No time was lost."));
}

TEST_CASE("the text names the largest loss") {
  CHECK(fmt::format("{}", sample()) ==
        R"(2 agents on 3 ranks: efficiency 0.15 = macro 0.31 x micro 0.47

all time          2.00 s    lost to  distributing   33.3%
agent time        625 ms             gathering       8.3%
interaction time  188 ms             imbalance       6.2%
speedup             0.44             communication   4.2%
true speedup        0.50             idle host      33.3%

rank    work  interaction     sent  messages  received  messages
0       host               4.00 MB         2   1.50 kB         2
1     250 ms       250 ms    750 B         1   2.00 MB         1
2     625 ms       125 ms    750 B         1   2.00 MB         1

region  calls    mean  longest  interaction
halo        3  125 ms   250 ms      62.5 ms

The largest loss is distributing the data: 33.3% of the ranks' time.)");
}

TEST_CASE("a report saved in format 1 opens whole") {
  std::stringstream saved;
  saved << std::ifstream(SAVED_REPORTS "/run-1.json").rdbuf();
  CHECK((granule::report_from_json(saved.str()) == sample()));
}

TEST_CASE("what is not a report is refused, with the cause") {
  auto open = granule::report_from_json;
  CHECK_THROWS_AS(open(""), granule::Error);
  CHECK_THROWS_WITH(open(R"({"format": 1, "kind": "run"})"), contains("'ranks' not found"));
  CHECK_THROWS_WITH(open(R"({"format": 99})"), contains("format 99"));
  CHECK_THROWS_WITH(open(R"({"format": 1, "kind": "soup"})"), contains("soup"));
  CHECK_THROWS_WITH(open(R"({"format": -1})"), contains("its format is -1"));
  CHECK_THROWS_AS(open(std::string(100'000, '[') + std::string(100'000, ']')), granule::Error);
}

TEST_CASE("CSV has a line for each rank") {
  std::istringstream csv(to_csv(sample()));
  std::vector<std::string> lines;
  for (std::string line; std::getline(csv, line);) lines.push_back(line);
  REQUIRE(lines.size() == 4);
  CHECK(lines[0].starts_with("format,kind,ranks,agents,all_time,"));
  CHECK(lines[0].ends_with(",rank_messages_received,region:halo"));
  CHECK(lines[2].starts_with("1,run,3,2,2,"));
  CHECK(lines[2].ends_with(",1,true,0.5,0.25,750,2000000,1,1,0.25"));
  CHECK(std::ranges::count(lines[0], ',') == std::ranges::count(lines[3], ','));
}

TEST_CASE("a region's name stays text") {
  Report report = sample("=\"a\",\n\x1b[2J\xff");
  CHECK_THAT(to_csv(report), contains(",\"region:=\"\"a\"\",\n\x1b[2J\xff\"\n"));
  CHECK_THAT(to_string(report), contains("=\"a\",??[2J"));
  CHECK(granule::report_from_json(to_json(report)).regions().at(0).name ==
        "=\"a\",\n\x1b[2J\uFFFD");
}
