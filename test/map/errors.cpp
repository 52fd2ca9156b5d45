#include "map/items.hpp"

using test::Callback;
using test::Function;

namespace {

Function failing_at(int bad) {
  return [bad](int item) { return item == bad ? throw std::domain_error("no: way") : item; };
}

void check_that_maps_still_work() {
  std::vector<int> items = test::indices(20);
  Function identity = std::identity{};
  CHECK(granule::map(MPI_COMM_WORLD, items, identity).result == test::on_host(items));
}

}  // namespace

TEST_CASE("An exception names its item on every rank, and holds the original where it arose") {
  int bad = GENERATE(0, 1, 17, 49'999);
  std::vector<int> items = test::indices(50'000);
  Function function = failing_at(bad);
  int originals = 0;
  try {
    granule::map(MPI_COMM_WORLD, items, function);
    FAIL("It did not throw.");
  } catch (const granule::ItemError& error) {
    CHECK(error.what() == fmt::format("item {}: no: way", bad));
    CHECK(error.index() == static_cast<std::uint64_t>(bad));
    CHECK(error.message() == "no: way");
    try {
      std::rethrow_if_nested(error);
    } catch (const std::domain_error&) {
      ++originals;
      CHECK(error.rank() == test::rank());
    }
  }
  CHECK(test::sum_over_ranks(originals) == 1);
  check_that_maps_still_work();
}

TEST_CASE("An exception ends an endless range") {
  Callback ignore = [](std::uint64_t /*index*/, int /*result*/) {};
  auto endless = test::lazy(std::numeric_limits<int>::max());
  CHECK_THROWS_WITH(granule::map(MPI_COMM_WORLD, endless, failing_at(1000), ignore),
                    "item 1000: no: way");
}

TEST_CASE("With keep_going, each result is a value or an error") {
  std::vector<int> items = test::indices(3000);
  Function function = [](int item) {
    if (item == 1) throw 1;  // NOLINT(misc-throw-by-value-catch-by-reference)
    return item % 7 == 0 ? throw std::domain_error("seven") : item;
  };
  granule::MapProgress last;
  auto [results, report] =
      granule::map(MPI_COMM_WORLD, items, function,
                   {.keep_going = true, .progress = [&](const auto& now) { last = now; }});
  if (test::rank() != 0) return;

  std::ranges::replace_if(items, [](int item) { return item == 1 || item % 7 == 0; }, -1);
  CHECK(std::ranges::equal(results, items, {}, [](auto& result) { return result.value_or(-1); }));
  CHECK(*results[2] == 2);
  CHECK(results[14].error().index() == 14);
  CHECK_THROWS_WITH(results[14].value(), "item 14: seven");
  CHECK_THROWS_WITH(*results[1], test::contains("not a std::exception"));
  CHECK(last.failed == 430);
}

TEST_CASE("keep_going may be chosen at run time, and goes with a callback") {
  granule::MapOptions options{.keep_going = GENERATE(false, true)};
  int failures = 0;
  auto sweep = [&] {
    granule::map(
        MPI_COMM_WORLD, test::lazy(100), failing_at(50),
        [&](const granule::Expected<int>& result) { failures += result ? 0 : 1; }, options);
  };
  if (options.keep_going) {
    sweep();
  } else {
    CHECK_THROWS_AS(sweep(), granule::ItemError);
  }
  CHECK(test::sum_over_ranks(failures) == (options.keep_going ? 1 : 0));
}

TEST_CASE("An exception from the range or the callback follows the error rule") {
  bool range_throws = GENERATE(false, true);
  auto items = test::lazy(100'000, failing_at(range_throws ? 70'000 : -1));
  Callback check = [&](std::uint64_t /*index*/, int result) { failing_at(80'000)(result); };
  auto call = [&] { granule::map(MPI_COMM_WORLD, items, Function(std::identity{}), check); };
  if (test::rank() == 0) {
    CHECK_THROWS_AS(call(), std::domain_error);
  } else {
    CHECK_THROWS_AS(call(), granule::RemoteError);
  }
  check_that_maps_still_work();
}

TEST_CASE("A factory that throws ends even a map that keeps going") {
  auto broken = granule::per_rank([]() -> Function {
    if (test::rank() == test::ranks() - 1) throw std::runtime_error("no licence");
    return std::identity{};
  });
  CHECK_THROWS_WITH(granule::map(MPI_COMM_WORLD, test::indices(1000), broken, {.keep_going = true}),
                    "no licence");
  check_that_maps_still_work();
}

TEST_CASE("Misuse of a map is named") {
  std::vector<int> items = test::indices(10);
  Function identity = std::identity{};
  if (test::ranks() == 1) {
    CHECK_THROWS_WITH(granule::map(MPI_COMM_WORLD, items, identity, {.dedicated_host = true}),
                      test::contains("needs at least 2 ranks"));
    return;
  }
  auto differ = [&] {
    if (test::rank() == 1) return void(granule::map(MPI_COMM_WORLD, items, [](int) { return .5; }));
    granule::map(MPI_COMM_WORLD, items, identity);
  };
  CHECK_THROWS_WITH(differ(), test::contains("differ on the types"));
  check_that_maps_still_work();
}

TEST_CASE("A function may call Granule on another communicator only", "[real]") {
  std::vector<int> items = test::indices(10);
  MPI_Comm inner = MPI_COMM_SELF;
  Function nested = [&](int item) { return granule::broadcast(inner, item); };
  CHECK(granule::map(MPI_COMM_WORLD, items, nested).result == test::on_host(items));
  inner = MPI_COMM_WORLD;
  CHECK_THROWS_WITH(granule::map(MPI_COMM_WORLD, items, nested), test::contains("on its map's"));
}
