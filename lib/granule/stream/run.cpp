#include <fmt/format.h>

#include <granule/core/post/enclosing_call.hpp>
#include <granule/core/thread_level.hpp>
#include <granule/stream/engine/engine.hpp>
#include <granule/stream/run.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::size_t least_stack_size = 64 << 10;

// Also finds out whether all ranks may have threads.
void agree_on(Plan& plan, Group& group) {
  using Terms = std::pair<std::size_t, bool>;
  auto lesser = [](Terms a, Terms b) {
    return Terms(std::min(a.first, b.first), a.second && b.second);
  };
  Terms own(plan.fingerprint(), group.size() > 1 && threads_may_call_mpi());
  Terms common = group.all_reduce(own, lesser);
  if (common.first != own.first) {
    throw Error(fmt::format("rank {} has built a different pipeline from others", group.rank()));
  }
  plan.has_deputies = common.second;
}

}  // namespace

StreamReport run(MPI_Comm comm, std::span<const Stage> stages, const RunOptions& options,
                 const Epilogue& epilogue) {
  Session session(comm, options.error_timeout);
  return session.guard([&] {
    Group group = session.group();
    if (options.stack_size < least_stack_size)
      throw Error("a stage needs a stack of 64 KiB or more");
    channel::Window checked(channel::Role::to_stage, options.channel);
    Plan plan(stages, group.size());
    plan.rebalances = options.rebalance;
    agree_on(plan, group);

    post::EnclosingCall call(group.mailbox(), post::EnclosingCall::Kind::pipeline);
    Outcome outcome = Engine(group, plan, options).run();
    group.mailbox().discard_abandoned();

    StreamReport report = summarize(plan, group.all_gather(std::move(outcome)));
    if (epilogue) epilogue(group, plan.homes.back());
    session.close();
    return report;
  });
}

}  // namespace granule::stream::engine
