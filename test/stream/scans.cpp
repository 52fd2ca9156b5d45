// A scan's output never depends on where it runs, or on how often it moves.

#include <random>

#include "parts.hpp"

namespace {

using granule::platform::simulated;
using granule::platform::sleep_for;

/// A state that remembers every item, and their order.
struct Digest {
  std::uint32_t hash = 0;
  std::vector<int> ballast;

  void serialize(auto& archive, unsigned /*version*/) { archive & hash & ballast; }
};

/// Asks for moves and delays items, at random.
struct Gremlin {
  stream::Control control;
  std::mt19937 random;
  std::vector<std::size_t> scans;
  unsigned items_between_moves = 0;
  bool delays = false;

  void meddle() {
    if (items_between_moves > 0 && random() % items_between_moves == 0) {
      control.move(scans[random() % scans.size()], static_cast<int>(random() % test::ranks()));
    }
    if (delays && random() % 4 == 0) sleep_for(1e-6 * static_cast<double>(random() % 400));
  }
};

struct Mix {
  Gremlin* gremlin;

  int operator()(Digest& digest, int number) const {
    gremlin->meddle();
    digest.hash = digest.hash * 31 + static_cast<std::uint32_t>(number + digest.ballast.back()++);
    return static_cast<int>(digest.hash >> 4);
  }
};

/// Scans next to the source, the sink, each other, a stage, a map and a filter, as `shape` decides.
stream::Flow<int> scans_among_others(Gremlin& gremlin, int items, unsigned shape) {
  auto meddle = [&gremlin](int number) {
    gremlin.meddle();
    return number;
  };
  std::mt19937 random(shape);
  auto scan = [&] {
    return stream::scan(Digest{0, std::vector(random() % 3 == 0 ? 20'000 : 1, 7)}, Mix{&gremlin});
  };
  stream::Flow<int> flow = test::count_to(items) | scan();
  gremlin.scans = {1};
  for (int left = 6; left > 0; --left) {
    unsigned kind = random() % 6;
    if (kind == 0) flow = std::move(flow) | stream::map(meddle);
    if (kind == 1) flow = std::move(flow) | stream::filter([](int n) { return n % 5 != 0; });
    if (kind == 2) flow = std::move(flow) | stream::stage(test::pass_on);
    if (kind < 3) continue;
    gremlin.scans.push_back(flow.stages.size());
    flow = std::move(flow) | scan();
  }
  return flow;
}

std::vector<int> output_on_one_rank(int items, unsigned shape) {
  Gremlin asleep;
  return (scans_among_others(asleep, items, shape) | test::collect()).run(MPI_COMM_SELF).value;
}

struct Unsavable {
  int saves = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    if (!Archive::is_loading::value && saves > 0) throw std::runtime_error("too heavy to lift");
    archive & saves;
  }
};

}  // namespace

TEST_CASE("a scan changes its state through a reference, or returns the new one") {
  auto pipeline =
      test::count_to(5) | stream::scan(100, std::plus{}) |
      stream::scan("previous", 0, [](int& last, int n) { return n - std::exchange(last, n); }) |
      test::collect();
  for (int run = 0; run < 2; ++run) {
    auto [steps, report] = pipeline.run(MPI_COMM_WORLD);
    REQUIRE(steps == std::vector{100, 1, 2, 3, 4});
    REQUIRE(report.stages[2].kind == "scan");
    REQUIRE(report.stages[2].items == 5);
  }
}

TEST_CASE("moves every few items, under random delays, leave the output as on one rank") {
  std::size_t moves = 0;
  const unsigned shapes = simulated() ? 3 : 12;
  for (unsigned shape = 0; shape < shapes; ++shape) {
    CAPTURE(shape);
    bool is_quick = shape % 4 == 3;
    int items = is_quick ? test::many() / 2 : 120;
    Gremlin gremlin{.random = std::mt19937(100 * shape + test::rank()),
                    .items_between_moves = is_quick ? items / 50U : 4U,
                    .delays = !is_quick};
    granule::ChannelOptions window{.buffers = shape % 3 == 0 ? 2 : 0};
    auto [numbers, report] =
        (scans_among_others(gremlin, items, shape) | test::collect())
            .run(MPI_COMM_WORLD, {.control = &gremlin.control, .channel = window});
    REQUIRE((numbers == output_on_one_rank(items, shape)));
    REQUIRE(std::cmp_equal(report.stages[1].items, items));
    moves += report.moves.size();
  }
  REQUIRE((test::ranks() == 1 ? moves == 0 : moves > 4 * shapes));
}

TEST_CASE("a run ends in every way while scans are on the move") {
  for (unsigned shape = 0; shape < 9; ++shape) {
    CAPTURE(shape);
    Gremlin gremlin{.random = std::mt19937(100 * shape + test::rank()),
                    .items_between_moves = 2,
                    .delays = true};
    std::vector<int> seen;
    auto end_early = [&](stream::Input<int>& in) {
      while (auto number = in.read()) {
        seen.push_back(*number);
        if (seen.size() < 25) continue;
        if (shape % 3 == 0) return;
        if (shape % 3 == 1) throw std::runtime_error("enough");
        gremlin.control.stop();
      }
    };
    auto pipeline = scans_among_others(gremlin, test::endless, shape) | stream::sink(end_early);
    auto run = [&] { return pipeline.run(MPI_COMM_WORLD, {.control = &gremlin.control}); };
    if (shape % 3 == 1) {
      REQUIRE_THROWS_WITH(run(), "enough");
    } else {
      REQUIRE(run().items == 25);
    }
    std::vector<int> expected = output_on_one_rank(200, shape);
    expected.resize(test::rank() == test::ranks() - 1 ? 25 : 0);
    REQUIRE(seen == expected);
  }
}

TEST_CASE("a move is made, listed and seen on every rank, and builds a function once") {
  if (test::ranks() == 1) return;
  stream::Control control;
  int built = 0;
  auto make = [&] {
    ++built;
    return [&](std::unique_ptr<int>& stops, int /*number*/) {
      // It goes to rank 1 and back, twice.
      if (test::rank() == *stops % 2 && *stops < 4) control.move(1, ++*stops % 2);
      sleep_for(1e-3);
      return test::rank() == 0 && *stops == 4;
    };
  };
  auto until_back = [](stream::Input<bool>& in) {
    while (!*in.read()) {
    }
  };
  granule::StreamReport report =
      (test::count_to(test::endless) |
       stream::scan("walker", std::make_unique<int>(0), granule::per_rank(make)).starting_on(0) |
       stream::sink(until_back))
          .run(MPI_COMM_WORLD, {.control = &control, .rebalance = false});
  REQUIRE(report.moves.size() == 4);
  REQUIRE(report.moves[2] == granule::StageMove{report.moves[2].time, 1, 0, 1, "requested"});
  REQUIRE(built == (test::rank() < 2 ? 1 : 0));
  REQUIRE(control.snapshot().moves == report.moves);
  REQUIRE(control.snapshot().stages[1].is_here == (test::rank() == 0));
  REQUIRE(granule::stream_report_from_json(granule::to_json(report)) == report);
  REQUIRE_THAT(fmt::format("{}", report), test::contains("walker (stage 2)"));
}

TEST_CASE("a move that cannot be made fails the run") {
  stream::Control control;
  auto count = [](Unsavable& state, int /*number*/) { return ++state.saves; };
  auto run_after_asking = [&](std::size_t stage, int rank) {
    auto ask = [&](int /*number*/) { control.move(stage, rank); };
    (test::count_to(test::endless) | stream::scan(Unsavable{}, count).starting_on(0) |
     stream::scan(Unsavable{}, count).on(0) | stream::sink(ask))
        .run(MPI_COMM_WORLD, {.control = &control});
  };
  for (std::size_t stage : {0, 2, 3, 4}) {
    REQUIRE_THROWS_WITH(run_after_asking(stage, 0),
                        test::contains("only a scan that is not pinned"));
  }
  REQUIRE_THROWS_WITH(run_after_asking(1, test::ranks()), test::contains("cannot move to rank"));
  if (test::ranks() > 1) REQUIRE_THROWS_WITH(run_after_asking(1, 1), "too heavy to lift");
  REQUIRE_THROWS_WITH((test::count_to(3).starting_on(-1) | test::collect()).run(MPI_COMM_WORLD),
                      test::contains("is to start on rank -1"));
}

TEST_CASE("a scan leaves the rank of a source that waits for the pipeline's output", "[real]") {
  if (test::ranks() == 1 || !test::has_threads()) return;
  constexpr int burst = 40;
  int last = test::ranks() - 1;
  auto source = [&](stream::Output<int>& out) {
    for (int number = 0; number < burst; ++number) out.write(number);
    MPI_Recv(nullptr, 0, MPI_INT, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  auto add_up = [](int& sum, int number) { return sum += test::dawdle(1e-3)(number); };
  auto sink = [sunk = 0](int /*number*/) mutable {
    if (++sunk == burst) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  };
  granule::StreamReport report = (stream::source(source) | stream::scan(0, add_up).on(last) |
                                  stream::scan(0, add_up).starting_on(0) | stream::sink(sink))
                                     .run(MPI_COMM_WORLD, {.rebalance = false});
  REQUIRE(report.items == burst);
  REQUIRE(report.moves.size() == 1);
  REQUIRE(report.moves[0].cause == "blocked rank");
}
