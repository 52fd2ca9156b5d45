#include <granule/lines/engine.hpp>

namespace granule::lines {

Engine::Engine(const Job& job, std::size_t processes)
    : job_(&job),
      order_(job.ordering),
      budget_(job, Machine(), processes),
      storage_(budget_.storage, job.temporary_folders) {}

std::size_t Engine::chunk_size(std::uint64_t bytes) const {
  constexpr std::size_t smallest = std::size_t{256} << 10;
  constexpr std::size_t chunks_per_thread = 32;
  return std::min(budget_.chunk, std::max(smallest, bytes / chunks_per_thread / budget_.threads));
}

std::size_t Engine::splitter_count(Tally total, std::uint64_t own_bytes) const {
  // A footprint allows for the longest keys that there could be, which real keys are far from.
  std::size_t in_cache = order_.is_plain() ? 768 << 10 : 1536 << 10;
  std::size_t wanted = footprint(order_, total) / std::min(in_cache, budget_.bucket / 3);

  constexpr std::size_t always_affordable = 15;
  std::size_t runs = own_bytes / chunk_size(own_bytes) + 1;
  std::size_t affordable = budget_.tables / runs / (2 * sizeof(std::uint64_t));
  return std::clamp<std::size_t>(wanted, 1,
                                 std::clamp(affordable, always_affordable, Splitters::most));
}

Splitters Engine::splitters_for(const Text& text) const {
  Tally tally = estimate(text, order_.delimiter());
  std::size_t count = splitter_count(tally, text.size());
  return {order_, take_sample(text, tally, order_, sample_size(count), budget_.sample), count};
}

}  // namespace granule::lines
