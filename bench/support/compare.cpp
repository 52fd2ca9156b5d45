#include "support/compare.hpp"

#include <algorithm>
#include <granule/core/platform.hpp>

namespace bench {
namespace {

double time_once(const Contender& contender) {
  if (contender.prepare) contender.prepare();
  MPI_Barrier(MPI_COMM_WORLD);
  double start = granule::platform::now();
  contender.run();
  double seconds = granule::platform::now() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (contender.check) contender.check();
  return seconds;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

void compare(benchmark::State& state, const std::vector<Contender>& contenders, int repeats) {
  std::ranges::for_each(contenders, time_once);
  std::vector<std::vector<double>> times(contenders.size());
  while (state.KeepRunning()) {
    for (std::size_t index = 0; index < contenders.size(); ++index) {
      times[index].push_back(time_once(contenders[index]) / repeats / contenders[index].items);
    }
    state.SetIterationTime(times[0].back());
  }
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    const std::string& name = contenders[index].name;
    state.counters[name] = median(times[index]);
    if (index > 0) state.counters["x_" + name] = median(times[index]) / median(times[0]);
  }
}

void add_case(const std::string& name, int rounds,
              const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Iterations(rounds)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace bench
