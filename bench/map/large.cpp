// granule::map on items and results that are arrays, on any number of ranks.

#include <boost/mpi/communicator.hpp>
#include <boost/serialization/vector.hpp>
#include <granule/model.hpp>

#include "map/peers.hpp"
#include "support/compare.hpp"

namespace {

using Array = std::vector<double>;
using Arrays = std::vector<Array>;

// A chain of dependent steps: about 2 ns for each element and pass.
Array smooth(Array array, int passes) {
  double running = 0;
  for (int pass = 0; pass < passes; ++pass) {
    for (double& element : array) element = running = running * 0.5 + element;
  }
  return array;
}

// One item to a message, from a host that works only if it is alone.
Arrays map_with_boost(const Arrays& items, int passes) {
  boost::mpi::communicator world;
  constexpr int stop_tag = 32767;
  if (world.rank() != 0) {
    for (Array item;;) {
      int tag = world.recv(0, boost::mpi::any_tag, item).tag();
      if (tag == stop_tag) return {};
      world.send(0, tag, item = smooth(std::move(item), passes));
    }
  }
  Arrays results(items.size());
  int next = 0;
  auto give = [&](int rank) {
    if (next == std::ssize(items)) return world.send(rank, stop_tag, Array());
    world.send(rank, next, items[next]);
    ++next;
  };
  for (int rank = 1; rank < world.size(); ++rank) give(rank);
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (world.size() == 1) {
      results[index] = smooth(items[index], passes);
    } else {
      boost::mpi::status status = world.probe();
      world.recv(status.source(), status.tag(), results[status.tag()]);
      give(status.source());
    }
  }
  return results;
}

void race_on_arrays(benchmark::State& state, std::size_t count, std::size_t length, int passes) {
  bool is_host = granule::rank_in(MPI_COMM_WORLD) == 0;
  auto ranks = static_cast<std::size_t>(granule::size_of(MPI_COMM_WORLD));
  Arrays items(is_host ? count : count / ranks, Array(length, 1));
  for (std::size_t index = 0; index < items.size(); ++index)
    items[index][0] += static_cast<double>(index);
  auto function = [=](Array item) { return smooth(std::move(item), passes); };

  Arrays results;
  auto clear = [&] { results = Arrays(); };
  auto check = [&] {
    if (is_host && results.at(count - 1) != function(items.back())) throw std::logic_error("wrong");
  };
  auto with_granule = [&] { results = granule::map(MPI_COMM_WORLD, items, function).result; };
  // Each rank has its share already, and keeps its results.
  auto in_place = [&] {
    for (const Array& item : std::span(items).first(count / ranks))
      results.push_back(function(item));
  };
  bench::compare(state,
                 {{"granule", with_granule, clear, check},
                  {"ideal", in_place, clear},
                  {"boost", [&] { results = map_with_boost(items, passes); }, clear, check}});
}

}  // namespace

void bench::add_large_cases() {
  for (auto [count, length, passes] :
       {std::tuple(112, 1 << 17, 1), {112, 1 << 17, 8}, {14'000, 128, 1}}) {
    add_case(fmt::format("arrays/{}kB/passes:{}", length / 128, passes), 5,
             [=](benchmark::State& state) { race_on_arrays(state, count, length, passes); });
  }
}
