// The sorts that Granule is measured against. Any source that is linked in can add its own.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace sort_bench {

template <class T>
struct Contender {
  std::string name;
  /// Sorts by `operator<`. A peer sorts over `MPI_COMM_WORLD`, and may change the counts.
  std::function<void(std::vector<T>&)> sort;
};

template <class T>
std::vector<Contender<T>>& peers() {
  static std::vector<Contender<T>> all;
  return all;
}

/// Adds those of CombBLAS that work on so many ranks.
void add_packaged_peers(int ranks);

/// ips4o on this rank's elements alone: a floor for any peer that is built on it.
template <class T>
void yardstick(std::vector<T>& elements);

}  // namespace sort_bench
