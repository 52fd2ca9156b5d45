// Times several sorts on the same input, in turn, and checks what each makes of it.
#pragma once

#include <granule/core/session.hpp>

#include "peers.hpp"
#include "support/compare.hpp"

namespace sort_bench {

/// Small sorts come in a batch of different inputs, lest the processor learn their branches.
template <class T>
using Batch = std::vector<std::vector<T>>;

/// A sum that depends on every element, but not on their order or their ranks. Collective.
template <class T>
std::size_t checksum(granule::Group& group, const Batch<T>& batch) {
  std::size_t sum = 0;
  for (const std::vector<T>& elements : batch) {
    for (const T& element : elements) {
      if constexpr (std::same_as<T, std::string>) {
        sum += std::hash<T>{}(element);
      } else {
        sum += std::hash<std::string_view>{}({reinterpret_cast<const char*>(&element), sizeof(T)});
      }
    }
  }
  return group.all_reduce(sum, std::plus{});
}

/// Collective.
template <class T>
bool ranks_follow_in_order(granule::Group& group, const std::vector<T>& elements) {
  std::vector<T> ends;
  if (!elements.empty()) ends = {elements.front(), elements.back()};
  std::vector<T> all;
  for (const auto& pair : group.all_gather(ends)) all.insert(all.end(), pair.begin(), pair.end());
  return std::is_sorted(all.begin(), all.end());
}

/// Collective. The yardstick sorts only `locally`.
template <class T>
bool is_sorted(granule::Group& group, const Batch<T>& batch, bool locally) {
  bool sorted = true;
  for (const std::vector<T>& elements : batch) {
    sorted &= locally || ranks_follow_in_order(group, elements);
    sorted &= std::is_sorted(elements.begin(), elements.end());
  }
  return group.all_reduce(sorted, std::logical_and{});
}

/// Compares `ours` with the `rivals` and the yardstick. Each one's first result is checked.
template <class T>
void race(benchmark::State& state, const Batch<T>& inputs, const Contender<T>& ours,
          const std::vector<Contender<T>>& rivals) {
  Batch<T> batch;
  const auto prepare = [&] {
    batch.clear();  // First, so that the allocator has tidied up before the clock starts.
    batch = inputs;
  };
  const auto enter = [&](const Contender<T>& contender, bool locally = false) {
    auto check = [&, locally, name = contender.name, checked = false]() mutable {
      if (std::exchange(checked, true)) return;
      granule::collectively(MPI_COMM_WORLD, [&](granule::Group& group) {
        if (checksum(group, batch) != checksum(group, inputs) ||
            !is_sorted(group, batch, locally)) {
          throw granule::Error(name + " did not sort its input");
        }
      });
    };
    return bench::Contender{contender.name,
                            [&, sort = contender.sort] { std::ranges::for_each(batch, sort); },
                            prepare, check};
  };
  std::vector contenders{enter(ours)};
  for (const Contender<T>& rival : rivals) contenders.push_back(enter(rival));
  contenders.push_back(enter({"ips4o", yardstick<T>}, true));
  bench::compare(state, contenders, static_cast<int>(inputs.size()));
}

}  // namespace sort_bench
