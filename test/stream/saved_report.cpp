#include <fstream>
#include <granule/measure/stream_report.hpp>
#include <sstream>

#include "support/catch.hpp"

TEST_CASE("a stream's report saved in format 1 opens whole") {
  granule::StreamReport expected{.ranks = 2,
                                 .items = 100,
                                 .all_time = 2,
                                 .first_item_time = 0.25,
                                 .stopped = true,
                                 .bottleneck = 1};
  expected.stages = {{{}, "read", "source"}, {{}, "write", "sink"}};
  expected.stages[0].add(0, {.items = 108, .busy = 1.25, .blocked = 0.75});
  expected.stages[1].add(1, {.items = 100, .busy = 1.75, .starved = 0.25});

  std::stringstream saved;
  saved << std::ifstream(SAVED_REPORTS "/stream-1.json").rdbuf();
  granule::StreamReport report = granule::stream_report_from_json(saved.str());
  REQUIRE(report == expected);
  REQUIRE(report.speedup() == 1.5);
  REQUIRE(report.efficiency() == 0.75);
}

TEST_CASE("so does one with moves") {
  std::stringstream saved;
  saved << std::ifstream(SAVED_REPORTS "/stream-1-moves.json").rdbuf();
  granule::StreamReport report = granule::stream_report_from_json(saved.str());
  REQUIRE(report.moves == std::vector<granule::StageMove>{{0.5, 1, 1, 0, "slow rank"}});
  REQUIRE(report.slow_ranks == std::vector<granule::SlowRank>{{1, 5}});
  REQUIRE_THAT(granule::to_string(report), test::contains("Rank 1 was 5.0 times slower."));

  report.moves[0].stage = 3;
  REQUIRE_THROWS_WITH(granule::stream_report_from_json(granule::to_json(report)),
                      test::contains("a move of none of its stages"));
}
