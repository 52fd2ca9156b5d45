#include <fmt/format.h>

#include <granule/core/post/enclosing_call.hpp>
#include <granule/model/measurement.hpp>
#include <granule/model/phases.hpp>

namespace granule {
namespace {

// One rank's part in a run.
class Run {
 public:
  Run(Session& session, Phases& phases, const RunOptions& options)
      : session_(session),
        phases_(phases),
        crew_(session.group(post::Traffic::host), options.dedicated_host),
        bookkeeping_(session.group(post::Traffic::closing)),
        agents_comm_(session.lend_communicator(crew_.size() - crew_.agents())),
        measurement_(session, options) {}

  Report as_host() {
    double start = measurement_.now();
    double& last_heard = crew_.mailbox().bookkeeping_arrival(crew_.lane().depth());
    last_heard = start;
    Placement placement = phases_.distribute(crew_);
    row_.is_agent = crew_.host_works();
    double finish = row_.is_agent ? compute(placement) : start;
    session_.mark_returned();
    phases_.gather(crew_);
    double end = measurement_.now();
    for (int rank = 1; rank < crew_.size(); ++rank) expect_finished(rank);
    // Clocks of different ranks cannot be compared, so the host goes by when it heard.
    double last_finish = std::max(finish, last_heard);
    return measurement_.report(measurement_.gather_rows(std::move(row_)), end - start,
                               end - last_finish);
  }

  Report as_agent() {
    compute(phases_.receive(crew_));
    session_.mark_returned();
    bookkeeping_.send(0, crew_.agents());
    phases_.reply(crew_);
    measurement_.gather_rows(std::move(row_));
    return {};
  }

 private:
  // Returns the time at which it finished.
  double compute(Placement placement) {
    Agent agent(session_.group(post::Traffic::user, crew_.size() - crew_.agents()), agents_comm_,
                placement);
    post::EnclosingCall call(crew_.mailbox(), post::EnclosingCall::Kind::kernel);
    phases_.compute(agent);
    return agent.stopwatch().record(row_);
  }

  void expect_finished(int rank) {
    if (bookkeeping_.receive<int>(rank) == crew_.agents()) return;
    throw Error(fmt::format("ranks 0 and {} differ on dedicated_host", rank));
  }

  Session& session_;
  Phases& phases_;
  Crew crew_;
  Group bookkeeping_;
  MPI_Comm agents_comm_;
  detail::Measurement measurement_;
  RankRow row_;
};

}  // namespace

void detail::expect_piece_for_each(const Crew& crew, std::size_t pieces) {
  if (std::cmp_equal(pieces, crew.agents())) return;
  throw Error(fmt::format("cut made {} pieces for {} agents", pieces, crew.agents()));
}

Report run_phases(MPI_Comm comm, Phases& phases, const RunOptions& options) {
  Session session(comm, options.error_timeout);
  return session.guard([&] {
    Group all = session.group();
    if (options.dedicated_host && all.size() == 1) {
      throw Error("a dedicated host needs at least 2 ranks, one of them for an agent");
    }
    Run run(session, phases, options);
    Report report = all.rank() == 0 ? run.as_host() : run.as_agent();
    session.close<Summary>(report);
    return report;
  });
}

}  // namespace granule
