// The same calls from C++, C and Fortran. All must leave the same arrays.

#include <granule/granule.h>

#include <granule/sort.hpp>
#include <random>

#include "support/compare.hpp"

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

void race(benchmark::State& state, int count, const Call& cpp, const Call& c,
          FortranCall* fortran) {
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
  std::vector contenders{contender("cpp", cpp), contender("c", c)};
  if (fortran != nullptr) {
    contenders.push_back(contender("fortran", [&](Values& values, Values& others) {
      MPI_Fint comm = MPI_Comm_c2f(MPI_COMM_WORLD);
      int status = 0;
      fortran(&comm, &count, values.data(), others.data(), &status);
      check(status);
    }));
  }
  bench::compare(state, contenders);
}

void add(const std::string& name, int large, const Call& cpp, const Call& c, FortranCall* fortran) {
  for (int count : {1 << 10, large}) {
    bench::add_case(fmt::format("{}/{}", name, count), count == large ? 7 : 101,
                    [=](benchmark::State& state) { race(state, count, cpp, c, fortran); });
  }
}

int compare_keys(const void* a, const void* b, void* /*context*/) {
  return static_cast<const Record*>(a)->key < static_cast<const Record*>(b)->key ? -1 : 0;
}

double iterate(double value) {
  for (int step = 0; step < 500; ++step) value = value * 0.999 + 1;
  return value;
}

void add_sorts() {
  add(
      "sort", 1 << 22, [](Values& keys, Values&) { granule::sort(MPI_COMM_WORLD, keys); },
      [](Values& keys, Values&) {
        check(
            granule_sort(MPI_COMM_WORLD, keys.data(), keys.size(), MPI_DOUBLE, GRANULE_ASCENDING));
      },
      fortran_sort);
  add(
      "sort_by_key", 1 << 21,
      [](Values& keys, Values& payload) { granule::sort_by_key(MPI_COMM_WORLD, keys, payload); },
      [](Values& keys, Values& payload) {
        check(granule_sort_by_key(MPI_COMM_WORLD, keys.data(), keys.size(), MPI_DOUBLE,
                                  GRANULE_ASCENDING, payload.data(), sizeof(double)));
      },
      fortran_sort_by_key);
  // C++ too gets a comparator that it cannot inline.
  add(
      "sort_records", 1 << 21,
      [](Values& values, Values&) {
        granule_comparator compare = compare_keys;
        benchmark::DoNotOptimize(compare);
        granule::sort(
            MPI_COMM_WORLD, std::span(reinterpret_cast<Record*>(values.data()), values.size() / 2),
            [=](const Record& a, const Record& b) { return compare(&a, &b, nullptr) < 0; });
      },
      [](Values& values, Values&) {
        check(granule_sort_records(MPI_COMM_WORLD, values.data(), values.size() / 2, sizeof(Record),
                                   compare_keys, nullptr));
      },
      fortran_sort_records);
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
  add(
      "run", 1 << 22,
      [=](Values& items, Values& results) {
        results = granule::run(MPI_COMM_WORLD, items, kernel).result;
      },
      [=](Values& items, Values& results) {
        check(granule_run(MPI_COMM_WORLD, items.data(), items.size(), sizeof(double),
                          results.data(), sizeof(double), c_kernel, nullptr, nullptr, nullptr));
      },
      fortran_run);
}

void add_map() {
  auto c_function = [](const void* item, void* result, void* /*context*/) {
    *static_cast<double*>(result) = iterate(*static_cast<const double*>(item));
    return 0;
  };
  add(
      "map", 1 << 17,
      [](Values& items, Values& results) {
        results = granule::map(MPI_COMM_WORLD, items, iterate).result;
      },
      [=](Values& items, Values& results) {
        check(granule_map(MPI_COMM_WORLD, items.data(), items.size(), sizeof(double),
                          results.data(), sizeof(double), c_function, nullptr, nullptr, nullptr));
      },
      fortran_map);
}

}  // namespace

void bench::add_cases() {
  add_sorts();
  add_run();
  add_map();
}
