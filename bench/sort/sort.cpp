// Granule's sorts against their peers. See docs/benchmarks.md.
#include <hwy/targets.h>

#include <fstream>

#include <granule/sort.hpp>

#include "elements.hpp"
#include "race.hpp"
#include "sort/inputs.hpp"
#include "support/memory.hpp"

namespace sort_bench {
namespace {

using inputs::Key;

template <class T>
T element_with(Key key, inputs::Random& random) {
  if constexpr (std::same_as<T, Key>) {
    return key;
  } else if constexpr (std::same_as<T, std::uint32_t>) {
    return key >> 32;
  } else if constexpr (std::same_as<T, double>) {
    return static_cast<double>(static_cast<std::int64_t>(key)) * 0x1p-63;
  } else if constexpr (std::same_as<T, KeyValue>) {
    return {key, random()};
  } else {
    Wide wide{};
    const Key bytes[] = {__builtin_bswap64(key), random()};
    std::memcpy(&wide, bytes, sizeof bytes);
    return wide;
  }
}

template <class T>
Batch<T> draw(std::string_view distribution, Key count) {
  const Key rank = granule::rank_in(MPI_COMM_WORLD);
  const Key total = count * granule::size_of(MPI_COMM_WORLD);
  const auto key_at = inputs::named(distribution).key;
  inputs::Random random(rank);
  Batch<T> batch(std::max<Key>((Key{1} << 19) / count, 1));
  for (std::vector<T>& elements : batch) {
    elements.reserve(count);
    for (Key i = 0; i < count; ++i) {
      elements.push_back(element_with<T>(key_at(random, rank * count + i, total), random));
    }
  }
  return batch;
}

/// This rank's stretch of the text that SORT_BENCH_TEXT names.
Batch<std::string> read_text(bool by_words) {
  const char* path = std::getenv("SORT_BENCH_TEXT");
  std::ifstream file(path != nullptr ? path : "");
  if (!file) throw granule::Error("SORT_BENCH_TEXT must name a file of text");
  std::vector<std::string> all;
  for (std::string item; by_words ? file >> item : std::getline(file, item);) all.push_back(item);
  const auto share = std::ssize(all) / granule::size_of(MPI_COMM_WORLD);
  const auto first = all.begin() + share * granule::rank_in(MPI_COMM_WORLD);
  return {{first, first + share}};
}

constexpr int rounds = 3;

template <class T>
void sort_by_key(std::vector<T>& elements) {
  if constexpr (std::is_arithmetic_v<T> || std::same_as<T, std::string>) {
    granule::sort(MPI_COMM_WORLD, elements);
  } else {
    granule::sort(MPI_COMM_WORLD, elements, {}, &T::key);
  }
}

template <class T>
void add_sort(std::string_view kind, std::string_view distribution, int log_count,
              void (*sort)(std::vector<T>&) = sort_by_key<T>) {
  bench::add_case(fmt::format("{}/{}/{}", kind, distribution, log_count),
                  log_count < 20 ? 3 * rounds : rounds, [=](benchmark::State& state) {
                    race<T>(state, draw<T>(distribution, Key{1} << log_count), {"granule", sort},
                            peers<T>());
                  });
}

void sort_opaquely(std::vector<KeyValue>& elements) {
  granule::sort(MPI_COMM_WORLD, elements, [](const auto& a, const auto& b) { return a < b; });
}

void sort_stably(std::vector<KeyValue>& elements) {
  granule::stable_sort(MPI_COMM_WORLD, elements, {}, &KeyValue::key);
}

void sort_into_domains(std::vector<KeyValue>& elements) {
  granule::partition_sort(MPI_COMM_WORLD, elements, {}, &KeyValue::key);
}

Contender<Key> odd_even(const std::string& name, bool as_published) {
  return {name, [=](std::vector<Key>& keys) {
            granule::Meter meter(MPI_COMM_WORLD);
            keys = granule::OddEvenSort{as_published}(meter.agent(), std::move(keys));
          }};
}

void add_memory(std::string_view distribution) {
  bench::add_case(fmt::format("memory/{}/27", distribution), 1, [=](benchmark::State& state) {
    std::vector<Key> keys = std::move(draw<Key>(distribution, 1 << 27)[0]);
    double extra = 0;
    while (state.KeepRunning()) {
      extra = bench::extra_memory([&] {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = MPI_Wtime();
        sort_by_key(keys);
        state.SetIterationTime(MPI_Wtime() - start);
      });
    }
    state.counters["extra_bytes"] = extra;
  });
}

}  // namespace
}  // namespace sort_bench

void bench::add_cases() {
  using namespace sort_bench;
  if (std::getenv("SORT_BENCH_AVX2") != nullptr) hwy::DisableTargets(HWY_AVX2 - 1);
  add_packaged_peers(granule::size_of(MPI_COMM_WORLD));
  for (const int log_count : {10, 14, 18, 24}) {
    add_sort<std::uint32_t>("uint32", "uniform", log_count);
    add_sort<double>("double", "uniform", log_count);
    add_sort<KeyValue>("key_value", "uniform", log_count);
    add_sort<KeyValue>("comparator", "uniform", log_count, sort_opaquely);
    add_sort<Wide>("wide", "uniform", std::min(log_count, 21));
    for (const char* name : {"uniform", "skewed", "normal", "few_distinct", "nearly_sorted",
                             "reversed", "morton", "timestamps", "zipf"}) {
      add_sort<Key>("uint64", name, log_count);
    }
  }
  add_sort<KeyValue>("stable", "zipf", 24, sort_stably);
  add_sort<KeyValue>("partition", "morton", 24, sort_into_domains);
  for (const bool by_words : {true, false}) {
    bench::add_case(
        by_words ? "strings/words" : "strings/lines", rounds, [=](benchmark::State& state) {
          race<std::string>(state, read_text(by_words), {"granule", sort_by_key<std::string>},
                            peers<std::string>());
        });
  }
  bench::add_case("odd_even/uniform/24", rounds, [](benchmark::State& state) {
    race<Key>(state, draw<Key>("uniform", 1 << 24), odd_even("granule", false),
              {odd_even("published", true)});
  });
  for (const char* name : {"uniform", "zipf", "morton", "few_distinct", "reversed"})
    add_memory(name);
}
