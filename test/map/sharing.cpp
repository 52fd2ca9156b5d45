// Who runs what. Real ranks wait for each other's signals, and only simulated ones are timed.

#include <granule/core/thread_level.hpp>
#include <random>

#include "map/items.hpp"

using granule::platform::simulated;
using granule::platform::sleep_for;
using test::Function;

namespace {

// Rank `stuck` stays in its first item until the others have run `awaited` items.
void map_with_one_rank_stuck(int stuck, int count, int awaited) {
  int heard = 0;
  auto hear_until = [&](int total) {
    for (; heard < total; ++heard) {
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Irecv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
      granule::platform::Wait().complete(request);
    }
  };
  std::vector<MPI_Request> signals;
  Function function = [&](int item) {
    if (test::rank() == stuck) {
      hear_until(awaited);
    } else {
      MPI_Isend(nullptr, 0, MPI_BYTE, stuck, 0, MPI_COMM_WORLD, &signals.emplace_back());
    }
    return item;
  };
  std::vector<int> items = test::indices(count);
  CHECK(granule::map(MPI_COMM_WORLD, items, function).result == test::on_host(items));
  int sent = test::sum_over_ranks(static_cast<int>(signals.size()));
  if (test::rank() == stuck) hear_until(sent);
  MPI_Waitall(static_cast<int>(signals.size()), signals.data(), MPI_STATUSES_IGNORE);
}

granule::Report map_sleeping(int count, const std::function<double(int)>& seconds_for) {
  std::vector<int> items = test::indices(count);
  Function function = [&](int item) { return sleep_for(seconds_for(item)), item; };
  auto [results, report] = granule::map(MPI_COMM_WORLD, items, function);
  CHECK(results == test::on_host(items));
  return report;
}

}  // namespace

TEST_CASE("Agents go on while the host is inside one item") {
  if (test::ranks() == 1) return;
  // Without a deputy, the few that the host keeps for itself have to wait.
  map_with_one_rank_stuck(0, 2000, granule::threads_may_call_mpi() ? 1999 : 1200);
}

TEST_CASE("Items that wait behind an agent's long one go to other ranks") {
  if (test::ranks() == 1 || !granule::threads_may_call_mpi()) return;
  map_with_one_rank_stuck(1, 2000, 1999);
}

TEST_CASE("Random delays lose and repeat no item") {
  unsigned seed = GENERATE(range(0U, 8U));
  std::mt19937 random(seed * 100 + test::rank());
  int count = 40 << seed % 4;
  int calls = 0;
  map_sleeping(count, [&](int /*item*/) {
    ++calls;
    return random() % 32 == 0 ? 7e-3 : random() % 4 == 0 ? 1e-4 : 0;
  });
  CHECK(test::sum_over_ranks(calls) == count);
}

TEST_CASE("Simulated ranks stay busy") {
  if (!simulated()) return;
  int ranks = test::ranks();
  auto even = [](int /*item*/) { return 0.01; };
  SECTION("with one item each") { CHECK(map_sleeping(ranks, even).efficiency() > 0.95); }
  SECTION("with two items each") { CHECK(map_sleeping(2 * ranks, even).efficiency() > 0.95); }
  SECTION("with many") { CHECK(map_sleeping(100 * ranks, even).efficiency() > 0.98); }
  SECTION("when costs rise with the index") {
    CHECK(map_sleeping(100 * ranks, [](int item) { return 1e-5 * item; }).efficiency() > 0.95);
  }
  SECTION("when quick items come before slow ones") {
    auto step = [&](int item) { return item < 5000 ? 1e-6 : 0.01; };
    CHECK(map_sleeping(5000 + 200 * ranks, step).efficiency() > 0.9);
  }
  SECTION("when one rank is five times slower") {
    int slow = GENERATE(0, 3);
    auto seconds = [&](int /*item*/) { return test::rank() == slow ? 0.05 : 0.01; };
    double ideal = 100 * ranks * 0.01 / (ranks - 0.8);
    CHECK(ideal / map_sleeping(100 * ranks, seconds).all_time > 0.95);
  }
}
