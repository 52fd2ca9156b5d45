#pragma once

#include <granule/model.hpp>
#include <granule/sort.hpp>

#include "reproduce/trial.hpp"

namespace app::reproduce {

/// One of the library's sorts, as a kernel for `run`.
template <class T, class Less = std::ranges::less>
struct Sort {
  static constexpr bool wants_full_blocks = true;

  Method method;
  Less less = {};

  std::vector<T> operator()(granule::Agent& agent, std::vector<T> block) const {
    if (method == Method::sample) return granule::SampleSort<Less>{less}(agent, std::move(block));
    return granule::OddEvenSort<Less>{method != Method::tuned, less}(agent, std::move(block));
  }
};

/// Sorts `input` with a dedicated host, and checks the result.
template <class T>
granule::Summary measure_sort(std::vector<T> input, const auto& kernel, MPI_Comm comm,
                              const std::function<double()>& clock = nullptr) {
  std::size_t count = input.size();
  auto [sorted, report] =
      granule::run(comm, std::move(input), kernel, {.dedicated_host = true, .clock = clock});
  if (sorted.size() != count || !std::ranges::is_sorted(sorted))
    throw std::logic_error("a sort gave a wrong result");
  return report;
}

}  // namespace app::reproduce
