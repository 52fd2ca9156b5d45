#include <fmt/format.h>

#include <granule/core/post/enclosing_call.hpp>
#include <granule/stream/engine/engine.hpp>
#include <granule/stream/engine/plan.hpp>
#include <granule/stream/run.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::size_t least_stack_size = 64 << 10;

void expect_same_everywhere(Group& group, std::span<const Stage> stages) {
  std::size_t own = fingerprint(stages);
  auto lesser = [](std::size_t a, std::size_t b) { return std::min(a, b); };
  if (group.all_reduce(own, lesser) != own) {
    throw Error(fmt::format("rank {} has built a different pipeline from others", group.rank()));
  }
}

StreamReport report_of(std::span<const Stage> stages, std::vector<Outcome> outcomes,
                       int sink_rank) {
  std::vector<std::vector<StageCounters>> counters;
  counters.reserve(outcomes.size());
  for (Outcome& outcome : outcomes) counters.push_back(std::move(outcome.counters));
  StreamReport report = summarize(stages, counters);
  report.all_time = std::ranges::max(outcomes, {}, &Outcome::time).time;
  report.first_item_time = outcomes[sink_rank].first_item_time;
  report.stopped = outcomes[sink_rank].stopped;
  return report;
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
    std::vector<int> homes = place(stages, group.size());
    expect_same_everywhere(group, stages);

    post::EnclosingCall call(group.mailbox(), post::EnclosingCall::Kind::pipeline);
    Outcome outcome = Engine(group, stages, homes, options).run();
    group.mailbox().discard_abandoned();

    StreamReport report = report_of(stages, group.all_gather(std::move(outcome)), homes.back());
    if (epilogue) epilogue(group, homes.back());
    session.close();
    return report;
  });
}

}  // namespace granule::stream::engine
