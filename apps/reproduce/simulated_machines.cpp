// On the testbed, a sort pays for the comparisons that it really makes. The library's own estimates
// are for today's processors, and would favour the sorts that use vector instructions.

#include <simgrid/host.h>

#include "reproduce/sorts.hpp"
#include "reproduce/testbed.hpp"
#include "reproduce/trials.hpp"

namespace app::reproduce {
namespace {

namespace platform = granule::platform;

struct CountedLess {
  double* comparisons;

  template <class T>
  bool operator()(const T& first, const T& second) const {
    ++*comparisons;
    return first < second;
  }
};

// How many more comparisons insertion sort makes than the std::sort of the published kernel.
template <class T>
double extra_for_insertion_sort(std::vector<T> block) {
  double by_std_sort = 0;
  std::ranges::sort(std::vector(block), CountedLess{&by_std_sort});
  double by_insertion = 0;
  CountedLess less{&by_insertion};
  for (std::size_t next = 1; next < block.size(); ++next) {
    for (std::size_t at = next; at > 0 && less(block[at], block[at - 1]); --at)
      std::swap(block[at], block[at - 1]);
  }
  return by_insertion - by_std_sort;
}

// A sort on a VAXstation. Its clock lets the time pass that the work since the last reading took.
template <class T>
class TestbedSort {
 public:
  static constexpr bool wants_full_blocks = true;

  explicit TestbedSort(Method method) : method_(method) {}

  std::vector<T> operator()(granule::Agent& agent, std::vector<T> block) const {
    block_size_ = static_cast<double>(block.size());
    if (method_ == Method::quadratic) comparisons_ += extra_for_insertion_sort(block);
    return Sort<T, CountedLess>{method_, {&comparisons_}}(agent, std::move(block));
  }

  double now() const {
    if (comparisons_ > 0) platform::sleep_for(seconds_for(std::exchange(comparisons_, 0)));
    return platform::now();
  }

 private:
  double seconds_for(double comparisons) const {
    using namespace testbed;
    if (std::is_same_v<T, int>) return comparisons * integer_comparison / instructions_per_second;
    // A merge reads and writes a sentence for each comparison; a sort passes over its block twice.
    double bytes_on_disk = 2 * sentence_bytes * std::min(comparisons, 2 * block_size_);
    return comparisons * sentence_comparison / instructions_per_second +
           bytes_on_disk / disk_bytes_per_second;
  }

  Method method_;
  mutable double block_size_ = 0;
  mutable double comparisons_ = 0;
};

template <class T>
granule::Summary simulate_sort(std::vector<T> input, Method method, const Sweep& sweep,
                               MPI_Comm comm) {
  if (!sweep.on_testbed) return measure_sort(std::move(input), Sort<T>{method}, comm);
  const TestbedSort<T> sort(method);
  platform::set_charging(false);
  granule::Summary summary = measure_sort(std::move(input), sort, comm, [&] { return sort.now(); });
  platform::set_charging(true);
  return summary;
}

}  // namespace

bool ranks_outnumber_cores(MPI_Comm comm) {
  return granule::collectively(comm, [](granule::Group& ranks) {
    std::string host = sg_host_self_get_name();
    auto sharing = std::ranges::count(ranks.all_gather(host), host);
    return ranks.all_reduce(sharing > sg_host_core_count(sg_host_self()), std::logical_or{});
  });
}

granule::Summary sort_here(std::vector<int> integers, Method method, const Sweep& sweep,
                           MPI_Comm comm) {
  return simulate_sort(std::move(integers), method, sweep, comm);
}

granule::Summary sort_here(std::vector<std::string> sentences, Method method, const Sweep& sweep,
                           MPI_Comm comm) {
  return simulate_sort(std::move(sentences), method, sweep, comm);
}

}  // namespace app::reproduce
