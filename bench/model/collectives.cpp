// An agent's collectives, against Boost.MPI's. On numbers those are MPI's own.

#include <boost/mpi/collectives.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "model/cases.hpp"

namespace {

using boost::mpi::communicator;
using granule::Agent;
using Records = std::vector<bench::Record>;

// Each side makes the same call on a copy of `start`, and both must end with the same value.
template <class T>
void race(const std::string& name, int repeats, const std::function<T(int ranks)>& start,
          void (*with_granule)(Agent&, T&), void (*with_boost)(const communicator&, T&)) {
  bench::add_case(name, 7, [=](benchmark::State& state) {
    granule::Meter meter(MPI_COMM_WORLD);
    const communicator world;
    T ours = start(world.size());
    T theirs = ours;
    bench::compare(
        state,
        {{"granule", bench::repeated(repeats, [&](int) { with_granule(meter.agent(), ours); })},
         {"boost", bench::repeated(repeats, [&](int) { with_boost(world, theirs); })}},
        repeats);
    bench::expect(ours == theirs);
  });
}

void add_number_cases(int count, int repeats) {
  using Numbers = std::vector<double>;
  auto start = [=](int /*ranks*/) { return Numbers(count, granule::rank_in(MPI_COMM_WORLD)); };
  race<Numbers>(
      fmt::format("all_reduce/doubles:{}", count), repeats, start,
      [](Agent& agent, Numbers& all) { all = agent.all_reduce(std::move(all), std::ranges::max); },
      [](const communicator& world, Numbers& all) {
        boost::mpi::all_reduce(world, boost::mpi::inplace(all.data()), static_cast<int>(all.size()),
                               boost::mpi::maximum<double>());
      });
  race<Numbers>(
      fmt::format("broadcast/doubles:{}", count), repeats, start,
      [](Agent& agent, Numbers& all) { agent.broadcast(all); },
      [](const communicator& world, Numbers& all) {
        boost::mpi::broadcast(world, all.data(), static_cast<int>(all.size()), 0);
      });
}

void add_record_cases(int count, int repeats) {
  race<Records>(
      fmt::format("broadcast/records:{}", count), repeats,
      [=](int /*ranks*/) { return bench::make_records(count, 8); },
      [](Agent& agent, Records& all) {
        if (agent.index() != 0) all.clear();
        agent.broadcast(all);
      },
      [](const communicator& world, Records& all) {
        if (world.rank() != 0) all.clear();
        boost::mpi::broadcast(world, all, 0);
      });
  race<std::vector<Records>>(
      fmt::format("all_to_all/records:{}", count), repeats,
      [=](int ranks) { return std::vector(ranks, bench::make_records(count, 8)); },
      [](Agent& agent, std::vector<Records>& all) { all = agent.all_to_all(all); },
      [](const communicator& world, std::vector<Records>& all) {
        std::vector<Records> received;
        boost::mpi::all_to_all(world, all, received);
        all = std::move(received);
      });
}

}  // namespace

void bench::add_collective_cases() {
  race<double>(
      "all_reduce/double", 200, [](int ranks) { return ranks; },
      [](Agent& agent, double& value) { value = agent.all_reduce(value, std::ranges::max); },
      [](const communicator& world, double& value) {
        value = boost::mpi::all_reduce(world, value, boost::mpi::maximum<double>());
      });
  add_number_cases(1000, 100);
  add_number_cases(30'000, 10);
  add_number_cases(1'000'000, 2);
  add_record_cases(10, 100);
  add_record_cases(10'000, 1);
}
