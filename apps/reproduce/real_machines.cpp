#include "reproduce/sorts.hpp"
#include "reproduce/trials.hpp"
#include "tuning/tuning.hpp"

namespace app::reproduce {

bool ranks_outnumber_cores(MPI_Comm comm) { return app::ranks_outnumber_cores(comm); }

granule::Summary sort_here(std::vector<int> integers, Method method, const Sweep& /*sweep*/,
                           MPI_Comm comm) {
  return measure_sort(std::move(integers), Sort<int>{method}, comm);
}

granule::Summary sort_here(std::vector<std::string> sentences, Method method,
                           const Sweep& /*sweep*/, MPI_Comm comm) {
  return measure_sort(std::move(sentences), Sort<std::string>{method}, comm);
}

}  // namespace app::reproduce
