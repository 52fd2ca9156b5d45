#include <sched.h>

#include "reproduce/sorts.hpp"
#include "reproduce/trials.hpp"

namespace app::reproduce {

bool ranks_outnumber_cores(MPI_Comm comm) {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  cpu_set_t cores{};
  ::sched_getaffinity(0, sizeof cores, &cores);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, machine);
  int crowded = static_cast<int>(granule::size_of(machine) > CPU_COUNT(&cores));
  MPI_Comm_free(&machine);
  MPI_Allreduce(MPI_IN_PLACE, &crowded, 1, MPI_INT, MPI_LOR, comm);
  return crowded != 0;
}

granule::Summary sort_here(std::vector<int> integers, Method method, const Sweep& /*sweep*/,
                           MPI_Comm comm) {
  return measure_sort(std::move(integers), Sort<int>{method}, comm);
}

granule::Summary sort_here(std::vector<std::string> sentences, Method method,
                           const Sweep& /*sweep*/, MPI_Comm comm) {
  return measure_sort(std::move(sentences), Sort<std::string>{method}, comm);
}

}  // namespace app::reproduce
