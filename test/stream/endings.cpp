// A pipeline ends cleanly in every way, and leaves the communicator usable.

#include <sys/mman.h>

#include <thread>

#include "parts.hpp"

namespace {

struct Trouble : std::runtime_error {
  Trouble() : std::runtime_error("trouble") {}
};

void expect_usable() {
  auto pipeline = test::count_to(10) | stream::map(test::same) | test::collect();
  REQUIRE(pipeline.run(MPI_COMM_WORLD).value == test::first_numbers(10));
}

// The rank that threw gets its own exception, and all others its name and message.
void expect_trouble(const std::function<void()>& run) {
  int originals = 0;
  int named = -1;
  try {
    run();
    FAIL("nothing was thrown");
  } catch (const Trouble&) {
    originals = 1;
  } catch (const granule::RemoteError& error) {
    REQUIRE(std::string(error.what()) == "trouble");
    named = error.rank();
  }
  REQUIRE(test::sum_over_ranks(originals) == 1);
  int thrower = test::sum_over_ranks(originals * test::rank());
  if (originals == 0) REQUIRE(named == thrower);
  expect_usable();
}

auto take(int count) {
  return stream::stage([count](stream::Input<int>& in, stream::Output<int>& out) {
    for (int taken = 0; taken < count; ++taken) out.write(*in.read());
  });
}

std::vector<int> inflate(int number) { return std::vector(20'000, number); }
int deflate(const std::vector<int>& numbers) { return numbers.back(); }

struct Unloadable {
  template <class Archive>
  void serialize(Archive& /*archive*/, unsigned /*version*/) {
    if (Archive::is_loading::value) throw Trouble();
  }
};

/// Reading its memory after it was freed is sure to crash.
template <class T>
struct Unmapping {
  using value_type = T;

  T* allocate(std::size_t count) {
    return static_cast<T*>(::mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0));
  }
  void deallocate(T* start, std::size_t count) { ::munmap(start, count * sizeof(T)); }
  bool operator==(const Unmapping&) const = default;
};

}  // namespace

TEST_CASE("an empty source") {
  auto [numbers, report] =
      (test::count_to(0) | stream::map(test::same) | stream::stage(test::pass_on) | test::collect())
          .run(MPI_COMM_WORLD);
  REQUIRE(numbers.empty());
  REQUIRE(report.first_item_time == 0);
  REQUIRE(!report.stopped);
}

TEST_CASE("a stage that stops reading stops an endless source") {
  for (int count : {0, 1, 300}) {
    auto pipeline = test::count_to(test::endless) | stream::map(inflate).on(0) |
                    stream::map(deflate) | stream::stage(test::pass_on) | take(count) |
                    test::collect();
    auto [numbers, report] = pipeline.run(MPI_COMM_WORLD);
    REQUIRE(numbers == test::first_numbers(count));
    REQUIRE(!report.stopped);
  }
}

TEST_CASE("a stage that is cut off never sees an end of its input") {
  int ends = 0;
  auto swallow_all = [&](stream::Input<int>& in, stream::Output<int>& out) {
    out.write(*in.read());
    while (in.read()) granule::platform::charge(1000);
    ++ends;
  };
  (test::count_to(test::endless) | stream::map(test::same) | stream::stage(swallow_all) |
   stream::sink([](stream::Input<int>& in) {
     in.read();
   })).run(MPI_COMM_WORLD);
  REQUIRE(ends == 0);
}

TEST_CASE("a stage on any rank can stop the run") {
  stream::Control control;
  for (int rank = 0; rank < test::ranks(); ++rank) {
    auto stop_at_50 = [&](int number) {
      if (number == 50) control.stop();
      return number;
    };
    auto [numbers, report] = (test::count_to(test::endless) | stream::map(test::same) |
                              stream::map(stop_at_50).on(rank) | test::collect())
                                 .run(MPI_COMM_WORLD, {.control = &control});
    REQUIRE(report.stopped);
    REQUIRE(numbers.size() <= 50);
    REQUIRE(numbers == test::first_numbers(numbers.size()));
  }
  auto pipeline = test::count_to(5) | test::collect();
  REQUIRE(pipeline.run(MPI_COMM_WORLD, {.control = &control}).value.size() == 5);
}

TEST_CASE("another thread can watch the counters and stop the run, even on an idle rank",
          "[real]") {
  stream::Control control;
  bool is_watcher = test::rank() == test::ranks() / 2;
  bool has_stage = test::ranks() <= 2;
  std::jthread watcher([&] {
    if (!is_watcher) return;
    while (control.counters().empty() || (has_stage && control.counters()[1].items < 3)) {
      granule::platform::sleep_for(1e-3);
    }
    control.stop();
  });
  bool saw_stop = false;
  auto drain = [&](stream::Input<int>& in) {
    while (in.read()) granule::platform::sleep_for(1e-4);
    saw_stop = in.stopped();
  };
  auto pipeline = test::count_to(test::endless) | stream::sink(drain);
  REQUIRE(pipeline.run(MPI_COMM_WORLD, {.control = &control}).stopped);
  REQUIRE(saw_stop == (test::rank() == test::ranks() - 1));
}

TEST_CASE("an exception anywhere reaches every rank, and no stage takes it for the end") {
  for (int place = 0; place < 5; ++place) {
    for (int when : {0, 37}) {
      CAPTURE(place, when);
      auto check = [=](int here, int number) {
        if (here == place && number == when) throw Trouble();
        return number;
      };
      int ends = 0;
      int caught = 0;
      auto source = [&](stream::Output<std::vector<int>>& out) {
        for (int number = 0;; ++number) out.write(inflate(check(0, number)));
      };
      auto middle = [&](stream::Input<int>& in, stream::Output<int>& out) {
        while (auto number = in.read()) {
          check(2, *number);
          try {
            out.write(*number);
          } catch (const std::exception&) {
            ++caught;
          }
        }
        ++ends;
      };
      auto sink = [&](stream::Input<int>& in) {
        while (auto number = in.read()) check(4, *number);
        ++ends;
      };
      auto pipeline =
          stream::source(source) |
          stream::map([&](const std::vector<int>& item) { return check(1, deflate(item)); }) |
          stream::stage(middle) |
          stream::filter([&](int number) { return check(3, number) >= 0; }) | stream::sink(sink);
      expect_trouble([&] { pipeline.run(MPI_COMM_WORLD); });
      REQUIRE(ends == 0);
      REQUIRE(caught == 0);
    }
  }
}

TEST_CASE("an error frees no item that is still being sent", "[real]") {
  if (test::ranks() != 2) return;
  using Block = std::vector<std::int64_t, Unmapping<std::int64_t>>;
  auto source = [](stream::Output<Block>& out) {
    const Block large(70'000);
    for (;; out.write(large)) {
      for (int small = 0; small < 3; ++small) out.write(Block());
    }
  };
  for (int last = 100; last < 124; ++last) {
    auto sink = [last, count = 0](const Block& /*block*/) mutable {
      if (++count < last) return;
      granule::platform::sleep_for(3e-3);
      throw Trouble();
    };
    auto pipeline = stream::source(source) | stream::sink(sink);
    expect_trouble([&] { pipeline.run(MPI_COMM_WORLD, {.channel = {.shared_memory = false}}); });
  }
}

TEST_CASE("a quick sink that shares its writer's rank ends as any other") {
  int last = test::ranks() - 1;
  stream::Control control;
  auto stop_at = [&](int count, int number) {
    if (number == 3'000) control.stop();
    return count + 1;
  };
  auto [count, report] = (test::count_to(test::endless).on(last) | stream::fold(0, stop_at))
                             .run(MPI_COMM_WORLD, {.control = &control});
  REQUIRE(count == 3'001);
  REQUIRE(report.items == 3'001);

  auto throw_at = [](int number) {
    if (number == 3'000) throw Trouble();
  };
  auto pipeline = test::count_to(test::endless).on(last) | stream::sink(throw_at);
  expect_trouble([&] { pipeline.run(MPI_COMM_WORLD); });
}

TEST_CASE("a sink may throw after the end, and a factory at the start") {
  auto commit = [](stream::Input<int>& in) {
    while (in.read()) {
    }
    throw Trouble();
  };
  expect_trouble([&] { (test::count_to(10) | stream::sink(commit)).run(MPI_COMM_WORLD); });

  auto factory = []() -> std::function<void(int)> { throw Trouble(); };
  auto pipeline = test::count_to(test::endless) | stream::sink(granule::per_rank(factory));
  expect_trouble([&] { pipeline.run(MPI_COMM_WORLD); });
}

TEST_CASE("an item that cannot be loaded fails the run") {
  if (test::ranks() == 1) return;
  auto pipeline = stream::source([] { return std::optional(Unloadable{}); }) |
                  stream::sink([](Unloadable /*item*/) {});
  expect_trouble([&] { pipeline.run(MPI_COMM_WORLD); });
}

TEST_CASE("misuse is refused on every rank") {
  auto pipeline = test::count_to(3) | test::collect();
  REQUIRE_THROWS_WITH((test::count_to(3).on(test::ranks()) | test::collect()).run(MPI_COMM_WORLD),
                      test::contains("pinned to rank"));
  REQUIRE_THROWS_WITH(pipeline.run(MPI_COMM_WORLD, {.channel = {.buffers = 1}}),
                      test::contains("at least 2 buffers"));
  REQUIRE_THROWS_WITH(pipeline.run(MPI_COMM_WORLD, {.stack_size = 100}), test::contains("stack"));
  if (test::ranks() > 1) {
    auto longer = test::count_to(3) | stream::map(test::same) | test::collect();
    REQUIRE_THROWS_WITH((test::rank() == 1 ? longer : pipeline).run(MPI_COMM_WORLD),
                        test::contains("different pipeline"));
  }
  expect_usable();
}

TEST_CASE("a stage may not make a collective call on its pipeline's communicator", "[real]") {
  auto sink = [](int /*number*/) {
    granule::collectively(MPI_COMM_WORLD, [](granule::Group& /*group*/) {});
  };
  CHECK_THROWS_WITH((test::count_to(1) | stream::sink(sink)).run(MPI_COMM_WORLD),
                    test::contains("its own pipeline"));
}
