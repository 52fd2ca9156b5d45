#include <algorithm>
#include <granule/core/post/enclosing_call.hpp>
#include <utility>

namespace granule::post {
namespace {

EnclosingCall*& innermost_call() {
  thread_local EnclosingCall* call = nullptr;
  return call;
}

}  // namespace

// Simulated ranks share a thread, and their waits could not look up in any case.
EnclosingCall::EnclosingCall(Mailbox& mailbox, Kind kind) : mailbox_(mailbox), kind_(kind) {
  if (!platform::simulated()) outer_ = std::exchange(innermost_call(), this);
}

// The stages of a pipeline take turns on one thread, so calls need not end in order.
EnclosingCall::~EnclosingCall() {
  if (platform::simulated()) return;
  EnclosingCall** link = &innermost_call();
  while (*link != this) link = &(*link)->outer_;
  *link = outer_;
}

void EnclosingCall::throw_if_failed() {
  if (platform::simulated()) return;
  for (EnclosingCall* call = innermost_call(); call != nullptr; call = call->outer_) {
    if (!is_in_pipeline_on(call->mailbox_)) call->mailbox_.poll();
  }
}

bool EnclosingCall::is_in_pipeline_on(const Mailbox& mailbox) {
  if (platform::simulated()) return false;
  for (EnclosingCall* call = innermost_call(); call != nullptr; call = call->outer_) {
    if (call->kind_ == Kind::pipeline && &call->mailbox_ == &mailbox) return true;
  }
  return false;
}

// Translating ranks may take quadratic time, so it is done once in each kernel.
const std::vector<int>& EnclosingCall::members_of(MPI_Comm comm,
                                                  const std::shared_ptr<const Mailbox>& own) {
  std::erase_if(rosters_, [](const Roster& roster) { return roster.mailbox.expired(); });
  for (const Roster& roster : rosters_) {
    if (roster.mailbox.lock() == own) return roster.members;
  }
  std::vector<int> members = ranks_in(comm, mailbox_.comm());
  if (std::ranges::count(members, MPI_UNDEFINED) > 0) members.clear();
  return rosters_.emplace_back(Roster{own, std::move(members)}).members;
}

void EnclosingCall::muster_before_call(MPI_Comm comm, const std::shared_ptr<const Mailbox>& own) {
  if (platform::simulated() || innermost_call() == nullptr || size_of(comm) == 1) return;
  for (EnclosingCall* call = innermost_call(); call != nullptr; call = call->outer_) {
    if (call->kind_ == Kind::pipeline) return;
  }
  for (EnclosingCall* call = innermost_call(); call != nullptr; call = call->outer_) {
    if (&call->mailbox_ == own.get()) return;
    const std::vector<int>& members = call->members_of(comm, own);
    if (!members.empty())
      return call->mailbox_.muster(members, Lane(0, Traffic::user).collective());
  }
}

}  // namespace granule::post
