#include "peers.hpp"

#include <mpi.h>

#include <bit>
#include <climits>
#include <cmath>
#include <ips4o.hpp>

// These two forget to include some of the above.
#include <psort/psort.h>
#include <usort/parUtils.h>

#include "elements.hpp"

namespace sort_bench {
namespace {

template <class T>
void psort(std::vector<T>& elements) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<long> counts(ranks, std::ssize(elements));
  vpsort::parallel_sort(elements.data(), elements.data() + elements.size(), counts.data(),
                        MPI_COMM_WORLD);
}

template <class T>
void hyksort(std::vector<T>& elements) {
  par::HyperQuickSort_kway(elements, MPI_COMM_WORLD);
}

template <class T>
void add_peers(unsigned ranks) {
  peers<T>().push_back({"psort", psort<T>});
  // For any other type, HykSort wants all six comparisons and an MPI datatype. It crashes unless
  // the number of ranks is a power of two.
  if constexpr (std::is_arithmetic_v<T>) {
    if (std::has_single_bit(ranks)) peers<T>().push_back({"HykSort", hyksort<T>});
  }
}

}  // namespace

void add_packaged_peers(int ranks) {
  add_peers<std::uint32_t>(ranks);
  add_peers<std::uint64_t>(ranks);
  add_peers<double>(ranks);
  add_peers<KeyValue>(ranks);
  add_peers<Wide>(ranks);
}

template <class T>
void yardstick(std::vector<T>& elements) {
  ips4o::sort(elements.begin(), elements.end());
}

template void yardstick(std::vector<std::uint32_t>&);
template void yardstick(std::vector<std::uint64_t>&);
template void yardstick(std::vector<double>&);
template void yardstick(std::vector<KeyValue>&);
template void yardstick(std::vector<Wide>&);
template void yardstick(std::vector<std::string>&);

}  // namespace sort_bench
