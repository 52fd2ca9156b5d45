#include <list>
#include <sstream>

#include "map/items.hpp"

using test::Callback;
using test::Function;

namespace {

struct Sealed {
  explicit Sealed(int given) : value(given) {}
  const int value;
};

}  // namespace

TEST_CASE("Each item runs once, and the host gets the results in order") {
  int count = GENERATE(0, 1, 2, 5, 7, 100, 200'000);
  bool dedicated_host = GENERATE(false, true) && test::ranks() > 1;
  int calls = 0;
  Function negate = [&](int item) { return ++calls, -item; };
  std::vector<int> items = test::on_host(test::indices(count));

  auto [results, report] =
      granule::map(MPI_COMM_WORLD, items, negate, {.dedicated_host = dedicated_host});

  std::ranges::transform(items, items.begin(), std::negate{});
  CHECK(results == items);
  CHECK(test::sum_over_ranks(calls) == count);
  CHECK(report.ranks == test::ranks());
  CHECK(report.agents == test::ranks() - (dedicated_host ? 1 : 0));
  CHECK(report.efficiency() <= 1);
  if (test::rank() != 0) return;
  CHECK(report.regions().at(0).calls == static_cast<std::uint64_t>(count));
  CHECK((calls == 0 || !dedicated_host));
  CHECK(granule::report_from_json(granule::to_json(report)) == report);
}

TEST_CASE("Items and results may have any size") {
  std::list<std::string> items;
  for (int index = 0; index < 60; ++index) {
    items.emplace_back(index % 5 == 4 ? index * 20'000 : index % 5 * index, 'a' + index % 26);
  }
  auto twice = [](const std::string& text) { return text + text; };
  std::size_t memory_limit = GENERATE(0, 64 << 20);

  auto [results, report] =
      granule::map(MPI_COMM_WORLD, items, twice, {.memory_limit = memory_limit});

  bool is_right = std::ranges::equal(results, items, {}, {}, twice);
  CHECK(is_right == (test::rank() == 0));
}

TEST_CASE("Items may be move-only, and results need no default constructor") {
  std::vector<std::unique_ptr<int>> boxes(50);
  for (int index = 0; auto& box : boxes) box = std::make_unique<int>(index++);

  auto [results, report] =
      granule::map(MPI_COMM_WORLD, boxes, [](std::unique_ptr<int> box) { return Sealed(*box); });

  CHECK(std::ranges::equal(results, test::on_host(test::indices(50)), {}, &Sealed::value));
}

TEST_CASE("A range that can be read only once is collected too") {
  std::istringstream text("3 4 5 6");
  auto [results, report] = granule::map(MPI_COMM_WORLD, std::views::istream<int>(text),
                                        [](int number) { return number % 2 == 0; });
  CHECK(results == test::on_host(std::vector{false, true, false, true}));
}

TEST_CASE("per_rank builds the function once, and only where it is called") {
  int builds = 0;
  int calls = 0;
  const auto counting = granule::per_rank([&] {
    ++builds;
    return [&calls, unmovable = std::atomic<int>()](int /*item*/) mutable { calls = ++unmovable; };
  });
  int count = GENERATE(0, 1, 300);

  granule::map(MPI_COMM_WORLD, test::indices(count), counting);

  CHECK(test::sum_over_ranks(calls) == count);
  CHECK(builds <= 1);
  if (count == 0) CHECK(builds == 0);
}

TEST_CASE("The callback gets each result once, and the range is read only so far ahead") {
  int count = GENERATE(0, 3, 300'000);
  int read = 0;
  int most_ahead = 0;
  int delivered = 0;
  std::vector<int> results(test::rank() == 0 ? count : 0, -1);
  auto items = test::lazy(count, [&](int index) { return read = index + 1, index; });
  Callback store = [&](std::uint64_t index, int result) {
    most_ahead = std::max(most_ahead, read - delivered++);
    results.at(index) = result;
  };
  std::vector<granule::MapProgress> progress;
  auto note = [&](const granule::MapProgress& now) { progress.push_back(now); };

  granule::map(MPI_COMM_WORLD, items, Function(std::identity{}), store, {.progress = note});

  CHECK(results == test::on_host(test::indices(count)));
  CHECK(delivered == std::ssize(results));
  CHECK(most_ahead <= 16'384 * test::ranks());
  REQUIRE(progress.empty() == (test::rank() != 0));
  if (test::rank() != 0) return;
  CHECK(std::ranges::is_sorted(progress, {}, &granule::MapProgress::done));
  CHECK(progress.back().done == static_cast<std::uint64_t>(count));
  CHECK(progress.back().total == progress.back().done);
}

TEST_CASE("Large lazy items are read no further ahead than the memory limit") {
  constexpr int item_size = 100'000;
  int read = 0;
  int delivered = 0;
  int most_ahead = 0;
  auto items = std::views::iota(0, 300) |
               std::views::transform([&](int) { return ++read, std::string(item_size, 'x'); });

  granule::map(
      MPI_COMM_WORLD, items, [](const std::string& text) { return text.size(); },
      [&](std::size_t /*size*/) { most_ahead = std::max(most_ahead, read - delivered++); },
      {.memory_limit = 30 * item_size});

  CHECK(delivered == (test::rank() == 0 ? 300 : 0));
  CHECK(most_ahead <= 30);
}

TEST_CASE("A map runs inside a kernel, on the agents alone") {
  auto kernel = [](granule::Agent& agent, std::vector<int> block) {
    block = test::indices(100);
    Function identity = std::identity{};
    return granule::map(agent.comm(), block, identity).result;
  };
  auto [results, report] = granule::run(MPI_COMM_WORLD, std::vector<int>(), kernel,
                                        {.dedicated_host = test::ranks() > 1});
  CHECK(results == test::on_host(test::indices(100)));
}
