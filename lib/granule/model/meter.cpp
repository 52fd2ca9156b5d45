#include <granule/core/post/mailbox.hpp>
#include <granule/model/meter.hpp>

namespace granule {

Meter::Meter(MPI_Comm comm, const RunOptions& options) : session_(comm, options.error_timeout) {
  // A quick rank may throw, and leave for a raw MPI call, while this one is still in the barrier.
  // So an error here must not wait for all ranks, any more than one in a meter's later calls.
  try {
    if (options.dedicated_host) throw Error("a Meter has no host to dedicate");
    MPI_Comm agents_comm = session_.lend_communicator(0);
    measurement_.emplace(session_, options);
    Group all = session_.group(post::Traffic::closing);
    all.barrier();
    agent_.emplace(all, agents_comm, Placement{.holders = all.size()});
  } catch (...) {
    session_.mailbox().fail(std::current_exception());
    throw;
  }
}

Report Meter::report() {
  session_.expect_open();
  RankRow row;
  agent_->stopwatch().record(row);
  Report report = measurement_->report(measurement_->gather_rows(std::move(row)), 0, 0);
  session_.agree<Summary>(report);
  return report;
}

}  // namespace granule
