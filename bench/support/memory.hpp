#pragma once

#include <malloc.h>
#include <mpi.h>

#include <fstream>
#include <functional>
#include <string>

namespace bench {

/// Forgets the peak, with Linux's help, and returns what it was, in bytes.
inline double take_peak_memory() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  std::ofstream("/proc/self/clear_refs") << 5;
  return kilobytes * 1024;
}

/// Collective. The most bytes that `action` adds to any rank's memory at its peak.
inline double extra_memory(const std::function<void()>& action) {
  malloc_trim(0);  // Or it would reuse what earlier cases freed, unseen.
  take_peak_memory();
  const double before = take_peak_memory();
  action();
  double extra = take_peak_memory() - before;
  MPI_Allreduce(MPI_IN_PLACE, &extra, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return extra;
}

}  // namespace bench
