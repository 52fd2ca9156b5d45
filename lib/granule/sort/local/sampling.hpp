// Where samples are taken. Runs repeat exactly, but no regular pattern in the data can match.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace granule::sorting {

using SampleRandom =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005U, 1442695040888963407U, 0>;

/// Calls `visit(index)`, in rising order, for one random index in each `stride` of [0, count).
/// Every index has the same chance, so ranks that share a stride draw a fair sample between them.
void for_each_sample(std::size_t count, std::size_t stride, SampleRandom& random,
                     const auto& visit) {
  for (std::size_t first = 0; first < count; first += stride) {
    const double fraction = static_cast<double>(random() >> 32) * 0x1p-32;
    const std::size_t index =
        first + static_cast<std::size_t>(fraction * static_cast<double>(stride));
    if (index < count) visit(index);
  }
}

/// A generator for one rank, unrelated to its neighbours'.
inline SampleRandom sample_random(int rank) {
  const auto seed = (static_cast<std::uint64_t>(rank) + 1) * 0x9e3779b97f4a7c15U;
  return SampleRandom(seed ^ (seed >> 29));
}

}  // namespace granule::sorting
