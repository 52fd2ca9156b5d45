#include <fmt/format.h>

#include <granule/core/post/enclosing_call.hpp>
#include <granule/core/thread_level.hpp>
#include <granule/model/map/hand.hpp>
#include <granule/model/map/host.hpp>
#include <granule/model/measurement.hpp>

namespace granule::mapping {
namespace {

struct Proposal {
  std::uint64_t item_type;
  std::uint64_t result_type;
  Terms terms;
};

// An `ItemError` as it travels: the item, the rank and the message.
using Verdict = std::optional<std::tuple<std::uint64_t, int, std::string>>;

Terms agree_on_terms(Group& all, const Job::Shape& shape, const Options& options) {
  if (all.size() == 1 && options.dedicated_host) {
    throw Error("a dedicated host needs at least 2 ranks, one of them for an agent");
  }
  Terms terms{.has_deputies = all.size() > 1 && threads_may_call_mpi(),
              .keep_going = options.keep_going,
              .has_journal = !options.journal.empty()};
  auto join = [](Proposal lower, const Proposal& upper) {
    if (lower.item_type != upper.item_type || lower.result_type != upper.result_type) {
      throw Error("the ranks of a map differ on the types of its items or results");
    }
    lower.terms.has_deputies &= upper.terms.has_deputies;
    return lower;
  };
  return all.all_reduce(Proposal{shape.item_type, shape.result_type, terms}, join).terms;
}

[[noreturn]] void throw_verdict(const Verdict& verdict, int own_rank, const Worker& worker) {
  const auto& [index, rank, message] = *verdict;
  if (rank != own_rank) throw ItemError(index, rank, message);
  try {
    std::rethrow_exception(worker.failure());
  } catch (...) {
    std::throw_with_nested(ItemError(index, rank, message));
  }
}

}  // namespace

Report run(MPI_Comm comm, Job& job, const Options& options) {
  Session session(comm, options.error_timeout);
  return session.guard([&] {
    Group all = session.group(post::Traffic::closing);
    detail::Measurement measurement(session, {.serial_time = options.serial_time});
    Terms terms = agree_on_terms(all, job.shape, options);
    Worker worker(job, all.rank(), terms);
    Verdict verdict;
    double all_time = 0;
    double gathering_time = 0;
    {
      post::EnclosingCall call(session.mailbox(), post::EnclosingCall::Kind::pipeline);
      if (all.rank() == 0) {
        Host host(session.group(), job, worker, terms, options);
        host.run();
        if (const auto& error = host.failure()) {
          verdict.emplace(error->index(), error->rank(), error->message());
        }
        all_time = host.all_time();
        gathering_time = host.gathering_time();
      } else {
        work_for_host(session.group(), worker, terms, options.error_timeout);
      }
    }
    all.broadcast(verdict);

    RankRow row =
        all.rank() == 0 && options.dedicated_host ? RankRow{.is_agent = false} : worker.row();
    Report report =
        measurement.report(measurement.gather_rows(std::move(row)), all_time, gathering_time);
    session.close<Summary>(report);
    if (verdict) throw_verdict(verdict, all.rank(), worker);
    return report;
  });
}

}  // namespace granule::mapping
