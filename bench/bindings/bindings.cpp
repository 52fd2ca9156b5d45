// The same calls from C++, C and Fortran. All must leave the same arrays. Beside them runs what
// a user would otherwise write.

#include <granule/granule.h>

#include <granule/sort.hpp>
#include <random>

#include "bindings/by_hand.hpp"
#include "support/compare.hpp"
#include "support/memory.hpp"

using FortranCall = void(const MPI_Fint* comm, const int* count, double* values, double* others,
                         int* status);

#ifdef WITH_FORTRAN
extern "C" FortranCall fortran_sort, fortran_sort_by_key, fortran_sort_records, fortran_run,
    fortran_map;
#else
constexpr FortranCall *fortran_sort{}, *fortran_sort_by_key{}, *fortran_sort_records{},
    *fortran_run{}, *fortran_map{};
#endif

namespace {

using Values = std::vector<double>;
using Call = std::function<void(Values& values, Values& others)>;

struct Record {
  double key;
  double other;
};

void check(int status) {
  if (status != GRANULE_SUCCESS) throw std::runtime_error(granule_error_message());
}

struct Calls {
  Call c;
  FortranCall* fortran;
  Call cpp;
  /// With MPI and the C library alone. Its result may be spread differently.
  Call by_hand;
};

void race(benchmark::State& state, int count, const Calls& calls) {
  int rank = granule::rank_in(MPI_COMM_WORLD);
  Values input(count);
  std::mt19937_64 random(rank);
  for (double& value : input) value = std::normal_distribution<>()(random);
  std::pair<Values, Values> arrays;
  std::optional<std::pair<Values, Values>> expected;
  auto contender = [&](const char* name, const Call& call) {
    auto compare = [&] {
      if (!expected) expected = arrays;
      if (rank == 0 && arrays != expected) throw std::logic_error("the languages differ");
    };
    return bench::Contender{name, [&, call] { call(arrays.first, arrays.second); },
                            [&] { arrays.first = arrays.second = input; }, compare};
  };
  std::vector contenders{contender("c", calls.c), contender("cpp", calls.cpp),
                         contender("by_hand", calls.by_hand)};
  // It leaves the heap cold, which an untimed call makes up for before the next contender's turn.
  contenders.back().check = [&] {
    arrays.first = arrays.second = input;
    calls.c(arrays.first, arrays.second);
  };
  if (calls.fortran != nullptr) {
    contenders.push_back(contender("fortran", [&](Values& values, Values& others) {
      MPI_Fint comm = MPI_Comm_c2f(MPI_COMM_WORLD);
      int status = 0;
      calls.fortran(&comm, &count, values.data(), others.data(), &status);
      check(status);
    }));
  }
  // First, while nothing has been allocated that the call could reuse.
  contenders[0].prepare();
  state.counters["c_extra_bytes_each"] = bench::extra_memory(contenders[0].run) / count;
  bench::compare(state, contenders);
}

void add(const std::string& name, int large, const Calls& calls) {
  for (auto [size, count, rounds] : {std::tuple("small", 1000, 101), std::tuple("large", large, 7),
                                     std::tuple("tenfold", 10 * large, 3)}) {
    bench::add_case(
        fmt::format("{}/{}", name, size), rounds,
        [calls, length = count](benchmark::State& state) { race(state, length, calls); });
  }
}

/// For numbers, and for records that start with one.
int compare_keys(const void* a, const void* b) {
  const double left = *static_cast<const double*>(a);
  const double right = *static_cast<const double*>(b);
  return (left > right) - (left < right);
}

int compare_records(const void* a, const void* b, void* /*context*/) { return compare_keys(a, b); }

std::span<Record> as_records(Values& values) {
  return {reinterpret_cast<Record*>(values.data()), values.size() / 2};
}

double iterate(double value) {
  for (int step = 0; step < 500; ++step) value = value * 0.999 + 1;
  return value;
}

void sort_pairs_by_hand(Values& keys, Values& payload) {
  std::vector<Record> rows(keys.size());
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = {keys[i], payload[i]};
  rows = by_hand::sample_sort<Record>(rows, compare_keys);
  keys.resize(rows.size());
  payload.resize(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    keys[i] = rows[i].key;
    payload[i] = rows[i].other;
  }
}

void add_sorts() {
  add("sort", 1'000'000,
      {[](Values& keys, Values&) {
         check(
             granule_sort(MPI_COMM_WORLD, keys.data(), keys.size(), MPI_DOUBLE, GRANULE_ASCENDING));
       },
       fortran_sort, [](Values& keys, Values&) { granule::sort(MPI_COMM_WORLD, keys); },
       [](Values& keys, Values&) { by_hand::sample_sort<double>(keys, compare_keys); }});
  add("sort_by_key", 1'000'000,
      {[](Values& keys, Values& payload) {
         check(granule_sort_by_key(MPI_COMM_WORLD, keys.data(), keys.size(), MPI_DOUBLE,
                                   GRANULE_ASCENDING, payload.data(), sizeof(double)));
       },
       fortran_sort_by_key,
       [](Values& keys, Values& payload) { granule::sort_by_key(MPI_COMM_WORLD, keys, payload); },
       sort_pairs_by_hand});
  // C++ too gets a comparator that it cannot inline.
  add("sort_records", 2'000'000,
      {[](Values& values, Values&) {
         check(granule_sort_records(MPI_COMM_WORLD, values.data(), values.size() / 2,
                                    sizeof(Record), compare_records, nullptr));
       },
       fortran_sort_records,
       [](Values& values, Values&) {
         granule_comparator compare = compare_records;
         benchmark::DoNotOptimize(compare);
         granule::sort(MPI_COMM_WORLD, as_records(values), [=](const Record& a, const Record& b) {
           return compare(&a, &b, nullptr) < 0;
         });
       },
       [](Values& values, Values&) {
         by_hand::sample_sort<Record>(as_records(values), compare_keys);
       }});
}

void add_run() {
  auto kernel = [](granule::Agent& agent, Values block) {
    for (double& value : block) value *= 2;
    agent.barrier();
    return block;
  };
  auto c_kernel = [](granule_agent* agent, const void* block, size_t count, void* results, void*) {
    std::ranges::transform(std::span(static_cast<const double*>(block), count),
                           static_cast<double*>(results), [](double value) { return 2 * value; });
    return granule_barrier(agent);
  };
  add("run", 3'000'000,
      {[=](Values& items, Values& results) {
         check(granule_run(MPI_COMM_WORLD, items.data(), items.size(), sizeof(double),
                           results.data(), sizeof(double), c_kernel, nullptr, nullptr, nullptr));
       },
       fortran_run,
       [=](Values& items, Values& results) {
         results = granule::run(MPI_COMM_WORLD, items, kernel).result;
       },
       [](Values& items, Values& results) {
         by_hand::transform(items, results.data(), [](double value) { return 2 * value; });
       }});
}

void add_map() {
  auto c_function = [](const void* item, void* result, void* /*context*/) {
    *static_cast<double*>(result) = iterate(*static_cast<const double*>(item));
    return 0;
  };
  add("map", 50'000,
      {[=](Values& items, Values& results) {
         check(granule_map(MPI_COMM_WORLD, items.data(), items.size(), sizeof(double),
                           results.data(), sizeof(double), c_function, nullptr, nullptr, nullptr));
       },
       fortran_map,
       [](Values& items, Values& results) {
         results = granule::map(MPI_COMM_WORLD, items, iterate).result;
       },
       [](Values& items, Values& results) { by_hand::transform(items, results.data(), iterate); }});
}

void add_all_reduce(int count, int repeats) {
  bench::add_case(fmt::format("all_reduce/{}", count), 21, [=](benchmark::State& state) {
    granule_meter* meter = nullptr;
    check(granule_meter_create(MPI_COMM_WORLD, &meter));
    Values values(count);
    auto repeating = [&](const char* name, auto call) {
      return bench::Contender{name, [=] {
                                for (int repeat = 0; repeat < repeats; ++repeat) call();
                              }};
    };
    auto in_c = [&] {
      check(granule_all_reduce(granule_meter_agent(meter), values.data(), count, MPI_DOUBLE,
                               MPI_SUM));
    };
    auto in_mpi = [&] {
      MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    };
    bench::compare(state, {repeating("c", in_c), repeating("by_hand", in_mpi)}, repeats);
    check(granule_meter_report(meter, nullptr));
    granule_meter_free(meter);
  });
}

}  // namespace

void bench::add_cases() {
  add_sorts();
  add_run();
  add_map();
  add_all_reduce(1, 200);
  add_all_reduce(100'000, 5);
}
