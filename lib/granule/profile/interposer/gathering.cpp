#include <chrono>
#include <climits>
#include <cstdio>
#include <granule/profile/interposer/gathering.hpp>
#include <thread>
#include <vector>

namespace granule::profile {

// A message could be taken by a program's receive from any source, and a blocking collective could
// not be given up. Should this one meet a program's own, the answer is not the least of all ints.
bool all_ranks_are_measured(const Recorder& recorder) {
  using namespace std::chrono;
  const Mpi& mpi = recorder.mpi;
  static int answer = INT_MIN;  // An unfinished reduction keeps its address.
  MPI_Request request{};
  mpi.iallreduce(MPI_IN_PLACE, &answer, 1, mpi.integer, mpi.maximum, mpi.world, &request);
  for (nanoseconds waited{}; waited < recorder.ledger.start_timeout;) {
    const auto start = steady_clock::now();
    int is_done = 0;
    mpi.test(&request, &is_done, MPI_STATUS_IGNORE);
    if (is_done != 0) return answer == INT_MIN;
    std::this_thread::sleep_for(20us);
    // A job that is suspended here must not run out of time.
    waited += std::min<nanoseconds>(steady_clock::now() - start, 100ms);
  }
  return false;
}

void gather_tallies(const Recorder& recorder, const char* ledger_path) {
  const Mpi& mpi = recorder.mpi;
  const Tally& own = recorder.ledger.tally;
  std::vector<Tally> all(own.rank == 0 ? own.ranks : 0);
  mpi.gather(&own, sizeof own, mpi.byte, all.data(), sizeof own, mpi.byte, 0, mpi.world);
  if (std::FILE* ledger = all.empty() ? nullptr : std::fopen(ledger_path, "ae")) {
    std::fwrite(all.data(), sizeof own, all.size(), ledger);
    std::fclose(ledger);
  }
  // A rank may leave a gather long before the last one has joined it.
  recorder.ledger.is_gathered = mpi.barrier(mpi.world) == MPI_SUCCESS;
}

}  // namespace granule::profile
