// Where the work goes, and what the report says of it. Times are checked only in a simulation,
// where they repeat exactly.

#include <granule/measure/report.hpp>
#include <thread>

#include "parts.hpp"

namespace {

using granule::StreamReport;
using granule::platform::simulated;
using granule::platform::sleep_for;

StreamReport run_sleepers(double source, double map, double sink, int items) {
  auto produce = [=](stream::Output<int>& out) {
    for (int number = 0; number < items; ++number) out.write(test::dawdle(source)(number));
  };
  return (stream::source("read", produce) | stream::map("paint", test::dawdle(map)) |
          stream::sink("write", test::dawdle(sink)))
      .run(MPI_COMM_WORLD);
}

/// Remembers whether a thread of Granule's has encoded or decoded it.
struct Homebody {
  static inline const std::thread::id home = std::this_thread::get_id();

  std::vector<int> numbers;
  bool has_strayed = false;

  void serialize(auto& archive, unsigned /*version*/) {
    bool strays = std::this_thread::get_id() != home;
    has_strayed |= strays;
    archive & numbers & has_strayed;
    has_strayed |= strays;
  }
};

}  // namespace

TEST_CASE("a heavy map runs on every rank, and is named") {
  int items = 12 * test::ranks();
  StreamReport report = run_sleepers(0, 0.02, 0, items);
  const granule::StageRow& map = report.stages.at(report.bottleneck);
  REQUIRE(map.name == "paint");
  REQUIRE(std::ssize(map.shares) == test::ranks());
  REQUIRE(std::cmp_equal(map.items, items));
  REQUIRE(map.busy >= 0.0199 * items);
  REQUIRE(report.time_saved_by_another_rank > 0);
  REQUIRE(report.first_item_time >= 0.0199);
  if (!simulated()) return;
  REQUIRE(report.efficiency() > 0.8);
  REQUIRE(report.time_saved_by_another_rank == Approx(0.24 / (test::ranks() + 1)).epsilon(0.01));
}

TEST_CASE("a heavy map runs on the ranks of stages further back, if they can have a deputy") {
  auto heavy = stream::map(test::dawdle(0.005));
  auto pass = stream::stage(test::pass_on);
  auto source = test::count_to(30 * test::ranks());
  auto sink = stream::sink(test::same);
  auto ranks_of_map = [](const stream::Pipeline& pipeline, std::size_t index) {
    return std::ssize(pipeline.run(MPI_COMM_WORLD).stages[index].shares);
  };
  REQUIRE(ranks_of_map(source | heavy | pass | sink, 1) == test::ranks());
  int helpers = test::ranks() < 3 || test::has_threads() ? test::ranks() : test::ranks() - 1;
  REQUIRE(ranks_of_map(source | pass | heavy | sink, 2) == helpers);
  if (test::ranks() < 3) return;
  StreamReport fixed = (source | pass | heavy | sink).run(MPI_COMM_WORLD, {.rebalance = false});
  REQUIRE(std::ssize(fixed.stages[2].shares) == test::ranks() - 1);
}

TEST_CASE("any mix of work runs near the best rate that the ranks allow", "[long]") {
  if (!simulated()) return;
  constexpr int items = 600;
  for (auto [source, map, sink] : std::vector<std::array<double, 3>>{{5, 5, 5},
                                                                     {6, 10, 8},
                                                                     {1, 30, 8},
                                                                     {8, 30, 1},
                                                                     {1, 3, 10},
                                                                     {10, 3, 1},
                                                                     {2, 40, 10},
                                                                     {10, 40, 10},
                                                                     {1, 10, 10},
                                                                     {1, 100, 1}}) {
    CAPTURE(source, map, sink);
    double best = std::max({source, sink, (source + map + sink) / test::ranks()}) * items / 1e3;
    CHECK(best / run_sleepers(source / 1e3, map / 1e3, sink / 1e3, items).all_time > 0.95);
  }
}

TEST_CASE("a slow sink holds the source back, and another rank would not help") {
  int written = 0;
  auto source = [&](stream::Output<std::vector<int>>& out) {
    for (;; ++written) out.write(test::numbers(written));
  };
  auto sink = [](stream::Input<std::vector<int>>& in) {
    for (int left = 40; left > 0 && in.read(); --left) sleep_for(5e-3);
  };
  StreamReport report = (stream::source(source) | stream::sink(sink))
                            .run(MPI_COMM_WORLD, {.channel = {.memory_limit = 2'000'000}});
  REQUIRE(written <= 40 + 14);
  if (!simulated()) return;
  REQUIRE(report.bottleneck == 1);
  if (test::ranks() == 1) return;
  REQUIRE(report.gain_from_another_rank() == 1);
  REQUIRE(report.stages[0].blocked > report.stages[0].busy);
}

TEST_CASE("an item reaches the sink while the source blocks") {
  int last = test::ranks() - 1;
  int sunk = 0;
  auto source = [&](stream::Output<int>& out) {
    for (int number = 0; number < 20; ++number) {
      out.write(number);
      if (last == 0) {
        CHECK(sunk == number + 1);
      } else {
        MPI_Recv(nullptr, 0, MPI_INT, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      }
    }
  };
  auto sink = [&](int /*number*/) {
    ++sunk;
    if (last > 0) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  };
  auto pipeline = stream::source(source) | stream::map(test::same) | stream::stage(test::pass_on) |
                  stream::map(test::same) | stream::stage(test::pass_on) | stream::sink(sink);
  REQUIRE(pipeline.run(MPI_COMM_WORLD).items == 20);
}

TEST_CASE("a whole burst reaches the sink while the source blocks, and no other thread sees it") {
  if (test::ranks() < 3) return;
  constexpr int burst = 60;
  int size = GENERATE(1, 50'000);
  auto source = [&](stream::Output<std::vector<int>>& out) {
    for (int number = 0; number < burst; ++number) out.write(test::numbers(number, 500));
    MPI_Recv(nullptr, 0, MPI_INT, test::ranks() - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  auto wrap = [&](stream::Input<std::vector<int>>& in, stream::Output<Homebody>& out) {
    while (auto numbers = in.read()) out.write({std::vector(size, numbers->front())});
  };
  auto unwrap = [](const Homebody& item) {
    return test::dawdle(0.002)(item.has_strayed ? -1 : item.numbers.back());
  };
  auto sink = [sunk = 0](int number) mutable {
    CHECK(number == test::numbers(sunk, 500).front());
    if (++sunk == burst) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  };
  auto pipeline =
      stream::source(source) | stream::stage(wrap) | stream::map(unwrap) | stream::sink(sink);
  REQUIRE(pipeline.run(MPI_COMM_WORLD).items == burst);
}

TEST_CASE("the report is the same on every rank, and is saved whole") {
  StreamReport report =
      (test::count_to(30) | stream::filter("=odd\x1b", [](int n) { return n % 2 == 1; }) |
       stream::sink(test::same))
          .run(MPI_COMM_WORLD);
  std::string json = granule::to_json(report);
  REQUIRE(granule::stream_report_from_json(json) == report);
  std::string first_ranks = json;
  granule::collectively(MPI_COMM_WORLD,
                        [&](granule::Group& group) { group.broadcast(first_ranks); });
  REQUIRE(json == first_ranks);
  REQUIRE(report.stages[0].items == 30);
  REQUIRE(report.stages[1].items == 30);
  REQUIRE(report.items == 15);

  std::string text = fmt::format("{}", report);
  REQUIRE_THAT(text, test::contains("15 items on") && test::contains("The bottleneck is"));
  REQUIRE(text.find('\x1b') == std::string::npos);
  std::string csv = granule::to_csv(report);
  REQUIRE(std::ranges::count(csv, '\n') == 4);
  REQUIRE_THAT(csv, test::contains(",'=odd"));
  REQUIRE_THROWS_WITH(granule::stream_report_from_json(granule::to_json(granule::Report{})),
                      test::contains("kind"));
}
