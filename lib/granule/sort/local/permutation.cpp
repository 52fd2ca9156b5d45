#include <granule/sort/local/permutation.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {

void permute_blocks(std::byte* blocks, std::size_t size, std::span<std::uint32_t> sources) {
  constexpr int lead = 12;
  const std::size_t prefetched = std::min<std::size_t>(size + 63, 1024);
  Scratch storage;
  auto* held = storage.reserve<std::byte>(size);
  for (std::uint32_t first = 0; first < sources.size(); ++first) {
    if (sources[first] == first) continue;
    // A scout runs ahead along the cycle, and has the blocks fetched.
    std::uint32_t scout = sources[first];
    const auto advance_scout = [&] {
      if (scout == first) return;
      for (std::size_t line = 0; line < prefetched; line += 64) {
        __builtin_prefetch(blocks + scout * size + line, 1);
      }
      scout = sources[scout];
    };
    for (int i = 0; i < lead; ++i) advance_scout();

    std::memcpy(held, blocks + first * size, size);
    std::uint32_t hole = first;
    while (sources[hole] != first) {
      advance_scout();
      std::memcpy(blocks + hole * size, blocks + sources[hole] * size, size);
      hole = std::exchange(sources[hole], std::uint32_t{hole});
    }
    std::memcpy(blocks + hole * size, held, size);
    sources[hole] = hole;
  }
}

}  // namespace granule::sorting
