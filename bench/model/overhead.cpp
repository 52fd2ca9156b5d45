// What measuring and the error rule cost, against raw MPI.

#include <boost/mpi/collectives/gather.hpp>
#include <boost/mpi/collectives/scatter.hpp>
#include <boost/serialization/vector.hpp>

#include "model/cases.hpp"

namespace {

using bench::repeated;

constexpr int rounds = 11;

void work_for(double seconds) {
  for (double end = granule::platform::now() + seconds; granule::platform::now() < end;) {
  }
}

void exchange(benchmark::State& state) {
  constexpr int repeats = 2000;
  granule::Meter meter(MPI_COMM_WORLD);
  granule::Agent& agent = meter.agent();
  int other = agent.count() - 1 - agent.index();
  double value = 1;
  auto with_granule = [&](int /*step*/) { value = agent.exchange(other, value); };
  auto with_mpi = [&](int /*step*/) {
    double sent = value;
    MPI_Sendrecv(&sent, 1, MPI_DOUBLE, other, 0, &value, 1, MPI_DOUBLE, other, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  };
  bench::compare(
      state, {{"granule", repeated(repeats, with_granule)}, {"mpi", repeated(repeats, with_mpi)}},
      repeats);
}

// Steps of 1 ms, in which the ranks take turns to have 30% more work.
void halo(benchmark::State& state) {
  constexpr int steps = 50;
  constexpr int width = 1024;
  granule::Meter meter(MPI_COMM_WORLD);
  granule::Agent& agent = meter.agent();
  int next = (agent.index() + 1) % agent.count();
  int previous = (agent.index() + agent.count() - 1) % agent.count();
  std::vector<double> edge(width);
  std::vector<double> ghost(width);
  auto loop = [&](auto shift) {
    return repeated(steps, [=, &agent](int step) {
      work_for((step + agent.index()) % 2 == 0 ? 1e-3 : 1.3e-3);
      shift(next, previous);
      shift(previous, next);
    });
  };
  auto with_granule = [&](int to, int from) { agent.shift(to, edge, from, ghost); };
  auto with_mpi = [&](int to, int from) {
    MPI_Sendrecv(edge.data(), width, MPI_DOUBLE, to, 0, ghost.data(), width, MPI_DOUBLE, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  bench::compare(state, {{"granule", loop(with_granule)}, {"mpi", loop(with_mpi)}}, steps);
}

void empty_run(benchmark::State& state) {
  constexpr int repeats = 500;
  auto with_granule = [](int /*step*/) {
    granule::run(MPI_COMM_WORLD, std::vector<int>(),
                 [](granule::Agent& /*agent*/, std::vector<int> block) { return block; });
  };
  auto with_mpi = [](int step) {
    int sum = 0;
    MPI_Allreduce(&step, &sum, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  };
  auto with_boost = [](int /*step*/) {
    boost::mpi::communicator world;
    std::vector<std::vector<int>> blocks(world.rank() == 0 ? world.size() : 0);
    std::vector<int> block;
    boost::mpi::scatter(world, blocks, block, 0);
    boost::mpi::gather(world, block, blocks, 0);
  };
  bench::compare(state,
                 {{"granule", repeated(repeats, with_granule)},
                  {"boost", repeated(repeats, with_boost)},
                  {"allreduce", repeated(repeats, with_mpi)}},
                 repeats);
}

}  // namespace

void bench::add_overhead_cases() {
  add_case("exchange", rounds, exchange);
  add_case("halo", rounds, halo);
  add_case("empty_run", rounds, empty_run);
}
