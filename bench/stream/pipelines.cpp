// A source, a map and a fold. On one rank the peer is oneTBB's pipeline, on one thread. On more it
// is the farm that one would write with Boost.MPI.

#include "pipelines.hpp"

#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <boost/mpi/communicator.hpp>
#include <granule/stream.hpp>

#include "items.hpp"
#include "support/compare.hpp"

namespace bench {
namespace {

template <class T>
struct Flow {
  T item;
  /// The map's work, as a chain of multiplications.
  int steps;
  std::uint64_t count;

  T make(std::uint64_t number) const {
    T made = item;
    stamp(made, number);
    return made;
  }

  T map(T given) const {
    std::uint64_t noise = stamp_of(given);
    for (int step = 0; step < steps; ++step) noise = noise * noise + 1;
    benchmark::DoNotOptimize(noise);
    stamp(given, stamp_of(given) + 1);
    return given;
  }

  /// Counts the items, and checks their order.
  static std::uint64_t fold(std::uint64_t seen, const T& next) {
    if (stamp_of(next) != seen + 1) throw std::runtime_error("an item was lost or damaged");
    return seen + 1;
  }

  void run_granule() const {
    namespace stream = granule::stream;
    auto source = [&](stream::Output<T>& out) {
      for (std::uint64_t number = 0; number < count; ++number) out.write(make(number));
    };
    (stream::source(source) | stream::map([&](T given) { return map(std::move(given)); }) |
     stream::fold(std::uint64_t{0}, [](std::uint64_t seen, const T& next) {
       return fold(seen, next);
     })).run(MPI_COMM_WORLD);
  }

  void run_tbb() const {
    constexpr auto in_order = tbb::filter_mode::serial_in_order;
    std::uint64_t made = 0;
    std::uint64_t seen = 0;
    auto source = tbb::make_filter<void, T>(in_order, [&](tbb::flow_control& control) {
      if (made == count) control.stop();
      return make(made++);
    });
    auto mapping = tbb::make_filter<T, T>(tbb::filter_mode::parallel,
                                          [&](T given) { return map(std::move(given)); });
    auto sink =
        tbb::make_filter<T, void>(in_order, [&](const T& next) { seen = fold(seen, next); });
    tbb::task_arena(1).execute([&] { tbb::parallel_pipeline(1, source & mapping & sink); });
  }

  // All ranks but the last take turns at the map.
  void run_boost() const {
    boost::mpi::communicator world;
    int last = world.size() - 1;
    T own{};
    for (std::uint64_t number = 0; number < count; ++number) {
      int worker = static_cast<int>(number % last);
      if (world.rank() == 0) own = make(number);
      if (world.rank() == 0 && worker > 0) world.send(worker, 0, own);
      if (world.rank() == worker && worker > 0) world.recv(0, 0, own);
      if (world.rank() == worker) world.send(last, 0, own = map(std::move(own)));
      if (world.rank() != last) continue;
      world.recv(worker, 0, own);
      fold(number, own);
    }
  }
};

/// The peer gets a fraction of the items. Times are for one item.
template <class T>
void add_flow(const std::string& name, const Flow<T>& flow, std::uint64_t fraction) {
  add_case("pipeline of " + name, 5, [=](benchmark::State& state) {
    Flow<T> shorter = flow;
    shorter.count /= fraction;
    bool is_alone = granule::size_of(MPI_COMM_WORLD) == 1;
    compare(state, {{.name = "granule",
                     .run = [&] { flow.run_granule(); },
                     .items = static_cast<double>(flow.count)},
                    {.name = is_alone ? "tbb" : "boost",
                     .run = [&] { is_alone ? shorter.run_tbb() : shorter.run_boost(); },
                     .items = static_cast<double>(shorter.count)}});
  });
}

}  // namespace

void add_pipelines() {
  add_flow<std::uint64_t>("8 bytes", {0, 0, 2'000'000}, 20);
  add_flow<Record>("100-byte structs", {a_record(), 0, 400'000}, 10);
  add_flow<Record>("100-byte structs, with work", {a_record(), 20'000, 12'000}, 1);
}

}  // namespace bench
