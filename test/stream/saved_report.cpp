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
