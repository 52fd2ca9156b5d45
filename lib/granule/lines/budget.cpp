#include <algorithm>
#include <granule/lines/budget.hpp>

namespace granule::lines {

Budget::Budget(const Job& job, const Machine& machine, std::size_t processes) {
  constexpr std::size_t kib = 1024;
  constexpr std::size_t mib = kib * kib;
  std::size_t memory = job.memory;
  if (memory == 0) memory = std::max(machine.free_memory / 2 / processes, 4 * mib);
  // Threads' stacks and the allocator's arenas take up addresses too.
  memory = std::max(std::min({memory, physical_memory(), machine.address_space / 4}), kib);
  std::size_t work = std::min(memory / 4 * 3, std::max(192 * mib, memory / 4));

  threads = job.threads;
  if (threads == 0) threads = std::min(machine.own_cores, machine.cores / processes);
  // A thread with little memory is not worth its stack, though a few cost next to nothing.
  threads = std::clamp<std::size_t>(threads, 1, std::max<std::size_t>(work / (4 * mib), 2));

  open_inputs = std::clamp<std::size_t>(machine.open_files / 8, 2, 256);
  storage = memory - work;
  tables = work / 8;
  sample = work / 4;
  // A chunk needs room for itself, for its copy, and for two bytes for each line.
  chunk = work / 8 * 5 / threads / 4;
  group = work / 4;
  // Memory that is used again is quicker than more of it.
  received = std::min(work / 4, 32 * mib * threads);
  bucket = std::min(work / 8 * 3 / threads / (1 + outputs_per_thread), 64 * mib);
  block = std::min(work / 8, 256 * kib);
}

}  // namespace granule::lines
