#include <granule/stream/balance/network.hpp>
#include <granule/stream/balance/pace.hpp>
#include <granule/stream/balance/placement.hpp>
#include <random>

#include "support/catch.hpp"

namespace {

using granule::stream::engine::best_homes;
using granule::stream::engine::Workload;

Workload random_workload(std::mt19937& random, int scans, int ranks) {
  std::uniform_real_distribution seconds(1.0, 10.0);
  Workload workload{.ranks = std::vector<Workload::RankOffer>(ranks)};
  for (int stage = 0; stage < scans + 2; ++stage) {
    workload.stages.push_back({seconds(random), seconds(random) / 50, stage * ranks / (scans + 2),
                               stage > 0 && stage <= scans});
  }
  return workload;
}

double least_time_of_all(const Workload& workload, std::vector<int> homes, std::size_t stage = 1) {
  double least = workload.time(homes);
  if (stage + 1 == homes.size()) return least;
  for (homes[stage] = 0; homes[stage] < std::ssize(workload.ranks); ++homes[stage]) {
    least = std::min(least, least_time_of_all(workload, homes, stage + 1));
  }
  return least;
}

}  // namespace

TEST_CASE("eight stages on four ranks are placed nearly as well as by trying every way") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    Workload workload = random_workload(random, 8, 4);
    if (trial % 2 == 1) workload.ranks[random() % 4].slowness = 5;
    std::vector<int> homes = best_homes(workload, workload.time(workload.homes()));
    REQUIRE(workload.time(homes) <= 1.025 * least_time_of_all(workload, workload.homes()));
    REQUIRE(homes.front() == 0);
    REQUIRE(homes.back() == 3);
  }
}

TEST_CASE("many stages are placed well too") {
  std::mt19937 random(2);
  Workload workload = random_workload(random, 100, 16);
  for (Workload::StageLoad& stage : workload.stages) stage.crossing = 0;
  REQUIRE(workload.time(best_homes(workload, workload.time(workload.homes()))) <
          1.05 * workload.shared_time());
}

TEST_CASE("no stage comes to a closed rank, or stays there without the one before it") {
  Workload workload{{{0, 0, 0}, {5, 0, 0, true}, {4, 0, 0, true}, {1, 0, 1, true}, {0, 0, 1}},
                    {{1, 0}, {}}};
  REQUIRE(best_homes(workload, 9) == std::vector{0, 0, 1, 1, 1});
  workload.stages[1].seconds = 1;
  workload.stages[3].seconds = 3;
  workload.stages[2].home = 1;
  REQUIRE(best_homes(workload, 7) == workload.homes());
}

TEST_CASE("links are found to be dear when all ranks wait for steady traffic") {
  auto cost_after_seconds = [](double busy) {
    granule::stream::engine::Network network(2);
    for (int second = 1; second <= 4; ++second) {
      network.add(0, {.items = 100, .bytes_out = 10'000'000, .busy = busy});
      network.review(second);
    }
    return network.seconds_per_byte();
  };
  REQUIRE(cost_after_seconds(0.9) < 1e-9);
  REQUIRE(cost_after_seconds(0.1) == Approx(0.5 / 10e6));
}

TEST_CASE("a hiccup among the first items does not fix the pace, though more hiccups follow") {
  granule::stream::engine::Pace pace;
  for (int spell = 0; spell < 15 + 2; ++spell) {
    pace.add(1, spell == 2 ? 30e-3 : spell % 8 == 7 ? 6e-3 : 1e-3, spell * 25e-3);
  }
  REQUIRE(pace.items() > 10);
  REQUIRE(pace.level() < 4e-3);
}
