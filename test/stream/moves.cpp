// What the balancer does by itself. Rates and the absence of moves are checked only in a
// simulation, where they repeat exactly.

#include <random>

#include "parts.hpp"

namespace {

using granule::StreamReport;
using granule::platform::now;
using granule::platform::simulated;
using granule::platform::sleep_for;

/// The seconds that an item takes, given its number.
using Cost = std::function<double(int)>;

Cost always(double seconds) {
  return [=](int /*number*/) { return seconds; };
}

/// Five times as long from item `first` on: on one rank, or with -1 on all.
Cost rising(double seconds, int first, int rank = -1) {
  return [=](int number) {
    return number >= first && (rank < 0 || rank == test::rank()) ? 5 * seconds : seconds;
  };
}

struct Work {
  Cost cost;

  int operator()(int number) const {
    sleep_for(cost(number));
    return number;
  }
  int operator()(int& /*state*/, int number) const { return (*this)(number); }
};

auto scan(Cost cost) { return stream::scan(0, Work{std::move(cost)}); }
auto map(Cost cost) { return stream::map(Work{std::move(cost)}); }
auto source(int items, double seconds = 0) {
  return stream::source([=](stream::Output<int>& out) {
    for (int number = 0; number < items; ++number) out.write(Work{always(seconds)}(number));
  });
}

struct Run {
  /// When each item came to the sink.
  std::vector<double> times;
  StreamReport report;

  /// The mean seconds between the items from `first` to `last`.
  double period(int first, int last) const {
    return (times.at(last) - times.at(first)) / (last - first);
  }
};

Run run(stream::Flow<int> flow, const stream::RunOptions& options = {}) {
  auto note = [](std::vector<double>& times, int /*number*/) { times.push_back(now()); };
  auto [times, report] =
      (std::move(flow) | stream::fold(std::vector<double>{}, note)).run(MPI_COMM_WORLD, options);
  return {times, report};
}

}  // namespace

TEST_CASE("a scan leaves a rank that turns slow") {
  if (test::ranks() < 3) return;
  Run seen = run(source(160) | scan(rising(0.01, 40, 1)).starting_on(1));
  REQUIRE(!seen.report.moves.empty());
  REQUIRE(seen.report.moves[0].from == 1);
  if (!simulated()) return;
  REQUIRE(seen.report.moves.size() == 1);
  REQUIRE(seen.report.moves[0].cause == "slow rank");
  REQUIRE(seen.report.slow_ranks.size() == 1);
  REQUIRE(seen.report.slow_ranks[0].factor == Approx(5).epsilon(0.01));
  REQUIRE(seen.period(52, 72) < 0.0101);
}

TEST_CASE("a rank whose sink never runs out of items goes on making moves") {
  if (!simulated()) return;
  stream::Control control;
  auto hop = [&](int& /*state*/, int number) {
    if (number % 30 == 0) control.move(1, test::rank() == 0 ? test::ranks() - 1 : 0);
    return number;
  };
  StreamReport report =
      (source(600) | stream::scan(0, hop).starting_on(0) | stream::sink(test::dawdle(0.002)))
          .run(MPI_COMM_WORLD, {.control = &control, .rebalance = false});
  REQUIRE(report.moves.size() >= 18);
}

TEST_CASE("a stage that turns heavy is told from a slow rank, and then left in peace") {
  if (!simulated()) return;
  Run seen = run(source(600) | scan(rising(0.01, 40)));
  REQUIRE(seen.report.moves.size() == 1);
  REQUIRE(seen.report.moves[0].cause == "heavy stage");
  REQUIRE(seen.report.slow_ranks.empty());
}

TEST_CASE("what is pinned stays on a slow rank, and so does all without rebalancing") {
  if (!simulated()) return;
  Run pinned = run(source(100) | scan(rising(0.01, 40, 1)).on(1));
  REQUIRE(pinned.report.moves.empty());
  Run fixed = run(source(100) | scan(rising(0.01, 40, 1)).starting_on(1), {.rebalance = false});
  REQUIRE(fixed.report.moves.empty());
  REQUIRE(fixed.period(50, 99) > 0.05);
}

TEST_CASE("a map's items leave a rank that turns slow") {
  if (!simulated() || test::ranks() < 3) return;
  Run seen = run(source(300, 0.011) | map(rising(0.01, 100, 1)).starting_on(1));
  REQUIRE(seen.report.moves.size() == 1);
  REQUIRE(seen.report.moves[0].from == 1);
  REQUIRE(seen.report.moves[0].cause == "slow rank");
  REQUIRE(seen.period(140, 299) < 0.0111);
}

TEST_CASE("a very slow rank does not hold up a map on the others") {
  if (!simulated() || test::ranks() < 3) return;
  for (int slow : {0, 1, test::ranks() - 1}) {
    CAPTURE(slow);
    Run seen = run(source(800) | map([=](int number) {
                     return test::rank() == slow && number > 100 ? 0.2 : 0.01;
                   }));
    CAPTURE(seen.report);
    REQUIRE(seen.period(400, 799) < 1.05 * 0.01 / (test::ranks() - 1));
  }
}

TEST_CASE("spare ranks go to whichever map limits the rate") {
  if (!simulated()) return;
  Run seen = run(source(1200) | map([](int number) { return number < 600 ? 0.02 : 0.001; }) |
                 scan(always(0)) | map([](int number) { return number < 600 ? 0.001 : 0.02; }));
  CHECK(seen.period(100, 500) < 1.1 * 0.021 / test::ranks());
  // Without threads, the source's rank cannot help a later map.
  CHECK(seen.period(700, 1100) < 1.1 * 0.021 / std::max(test::ranks() - 1, 1));
}

TEST_CASE("light neighbours come to share a rank, which frees one for a heavy stage") {
  if (!simulated() || test::ranks() != 3) return;
  Run seen = run(source(400, 0.01) | scan(always(0.01)).starting_on(1) |
                 scan(always(0.004)).starting_on(1) | scan(always(0.003)).starting_on(1) |
                 scan(always(0.003)).starting_on(2));
  REQUIRE(seen.report.moves.size() == 2);
  REQUIRE(seen.report.moves[0].to == 2);
  REQUIRE(seen.report.moves[0].cause == "making room");
  REQUIRE(seen.period(100, 399) < 0.0101);
}

TEST_CASE("a steady pipeline makes no moves, however uneven its items", "[long]") {
  if (!simulated()) return;
  for (unsigned seed = 0; seed < 3; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(10 * seed + test::rank());
    Cost cost = [&](int /*number*/) {
      return seed == 0 ? 0.02 : std::exponential_distribution(1 / 0.02)(random);
    };
    stream::Flow<int> flow = source(400) | map(cost);
    for (int rank = 0; rank < 2 * test::ranks(); ++rank) {
      flow = std::move(flow) | scan(cost).starting_on(rank / 2);
    }
    StreamReport report = run(std::move(flow)).report;
    CAPTURE(report);
    CHECK(report.moves.empty());
  }
}

TEST_CASE("a rank that turns slow is noticed among uneven items too") {
  if (!simulated() || test::ranks() < 3) return;
  std::mt19937 random(test::rank());
  Cost slowed = rising(0.01, 100, 1);
  Cost cost = [&](int number) {
    return slowed(number) * std::uniform_real_distribution(0.2, 1.8)(random);
  };
  Run seen = run(source(300) | scan(cost).starting_on(1));
  REQUIRE(seen.report.moves.size() == 1);
  REQUIRE(seen.period(120, 299) < 0.011);
}

TEST_CASE("a scan that always has items, from a map, leaves a slow rank too") {
  if (!simulated() || test::ranks() < 3) return;
  Run seen = run(source(200) | map(always(0.002)) | scan(rising(0.01, 40, 1)).starting_on(1));
  REQUIRE(seen.period(60, 199) < 0.011);
}

TEST_CASE("a snapshot shows what flows, and which link is full") {
  stream::Control control;
  stream::Snapshot fullest;
  auto watch = [&](stream::Output<int>& out) {
    for (int number = 0; number < 40; ++number) {
      out.write(number);
      stream::Snapshot latest = control.snapshot();
      if (number == 0 || latest.stages[0].fullness > fullest.stages[0].fullness) fullest = latest;
    }
  };
  auto is_even = [](int number) { return Work{always(0.005)}(number) % 2 == 0; };
  int last = test::ranks() - 1;
  run(stream::source(watch) | stream::filter(is_even).on(last), {.control = &control});
  stream::Snapshot end = control.snapshot();
  REQUIRE(end.stages[1].is_here == (test::rank() == last));
  REQUIRE(end.stages[1].items_out == (test::rank() == last ? 20 : 0));
  if (test::rank() > 0) return;
  REQUIRE(end.stages[0].items_out == 40);
  REQUIRE(end.stages[0].bytes_out == (last > 0 ? 40 * sizeof(int) : 0));
  if (last > 0 && simulated()) REQUIRE(fullest.stages[0].fullness > 0.8);
}
