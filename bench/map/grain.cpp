// granule::map on two ranks, against a sweep of fixed batch sizes and against one item at a time.

#include <granule/model.hpp>

#include "map/costs.hpp"
#include "map/peers.hpp"
#include "support/compare.hpp"

namespace {

using bench::compute;
using Values = std::vector<double>;

constexpr int longest_one_at_a_time = 20'000;  // Over TCP, more would take minutes.

// Short chains overlap in the processor, so the count is fitted at the length that is wanted.
double steps_for(double seconds) {
  double steps = 1000;
  double fitted = std::min(seconds, 1e-4);
  int calls = static_cast<int>(2e-3 / fitted);
  for (int attempt = 0; attempt < 8; ++attempt) {
    double start = granule::platform::now();
    for (int call = 0; call < calls; ++call) benchmark::DoNotOptimize(compute(steps));
    steps *= fitted * calls / (granule::platform::now() - start);
  }
  return granule::broadcast(MPI_COMM_WORLD, steps * seconds / fitted);
}

Values map_with_callback(const Values& items) {
  Values results(items.size());
  granule::map(MPI_COMM_WORLD, items | std::views::transform(std::identity{}), compute,
               [&](std::uint64_t index, double result) { results[index] = result; });
  return results;
}

// Keeps only the best of the fixed sizes among the counters.
void summarize(benchmark::State& state, const std::vector<std::size_t>& batches) {
  benchmark::UserCounters& counters = state.counters;
  counters["efficiency"] = counters.extract("x_ideal").mapped();
  counters["x_fixed"] = std::numeric_limits<double>::infinity();
  for (std::size_t batch : batches) {
    benchmark::Counter ratio = counters.extract(fmt::format("x_{}", batch)).mapped();
    if (ratio > counters["x_fixed"]) continue;
    counters["x_fixed"] = ratio;
    counters["best_batch"] = static_cast<double>(batch);
  }
  std::erase_if(counters, [&](const auto& entry) { return counters.contains("x_" + entry.first); });
  for (std::size_t batch : batches) counters.erase(std::to_string(batch));
}

void race(benchmark::State& state, std::size_t count, double seconds, bool heavy_tailed) {
  const Values items = bench::costs(count, steps_for(seconds), heavy_tailed, 1);
  const Values few(items.begin(),
                   items.begin() + std::min<long>(std::ssize(items), longest_one_at_a_time));
  Values expected(count);
  Values results;
  auto check = [&] {
    if (granule::rank_in(MPI_COMM_WORLD) != 0) return;
    if (results.empty() || !std::equal(results.begin(), results.end(), expected.begin())) {
      throw std::logic_error("wrong results");
    }
  };
  auto contender = [&](const std::string& name, const Values& input, auto map) {
    return bench::Contender{name, [&, map] { results = map(input); }, [&] { results = Values(); },
                            check, static_cast<double>(input.size())};
  };
  auto run_all = [&] { std::ranges::transform(items, expected.begin(), compute); };
  run_all();

  std::vector<bench::Contender> contenders{
      contender("granule", items,
                [](const Values& in) { return granule::map(MPI_COMM_WORLD, in, compute).result; }),
      // Both ranks run every item, so that the cores slow each other as they do in a map.
      {.name = "ideal", .run = run_all, .items = 2.0 * static_cast<double>(count)},
      contender("boost", few, [](const Values& in) { return bench::map_one_at_a_time(in, false); }),
      contender("boost_working", few,
                [](const Values& in) { return bench::map_one_at_a_time(in, true); })};
  if (seconds < 1e-3) contenders.push_back(contender("lazy", items, map_with_callback));
  std::vector<std::size_t> batches;
  for (std::size_t batch = 1; batch <= count / 16; batch *= 4) {
    if (static_cast<double>(batch) * seconds < 5e-6) continue;
    batches.push_back(batch);
    contenders.push_back(contender(std::to_string(batch), items, [batch](const Values& in) {
      return bench::map_in_fixed_batches(in, batch);
    }));
  }
  bench::compare(state, contenders);
  summarize(state, batches);
}

}  // namespace

void bench::add_cases() {
  add_large_cases();
  if (granule::size_of(MPI_COMM_WORLD) != 2) return;  // The peers below are for two ranks.
  struct Case {
    const char* name;
    double seconds;
    std::size_t count;
    int rounds;
  };
  for (Case size : {Case{"100ns", 1e-7, 1'000'000, 5},
                    {"1us", 1e-6, 100'000, 5},
                    {"10us", 1e-5, 10'000, 5},
                    {"100us", 1e-4, 1000, 5},
                    {"1ms", 1e-3, 200, 3},
                    {"10ms", 1e-2, 60, 1},
                    {"100ms", 1e-1, 30, 1}}) {
    for (bool heavy_tailed : {false, true}) {
      add_case(
          fmt::format("{}/{}", heavy_tailed ? "heavy" : "even", size.name), size.rounds,
          [=](benchmark::State& state) { race(state, size.count, size.seconds, heavy_tailed); });
    }
  }
}
