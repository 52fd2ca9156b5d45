#include <granule/core/post/mailbox.hpp>
#include <granule/model/agent.hpp>

namespace granule {

PendingShift::~PendingShift() {
  if (agent_ == nullptr) return;
  Agent& agent = *agent_;
  if (std::uncaught_exceptions() == exceptions_at_start_) {
    try {
      wait();
    } catch (...) {
      agent.link_.mailbox().fail(std::current_exception());
    }
  }
  // What the shift would fill may be gone.
  agent.expected_.remove_if([&](const Agent::Expected& shift) { return shift.number == number_; });
}

void PendingShift::wait() {
  if (agent_ == nullptr) return;
  auto shift = std::ranges::find(agent_->expected_, number_, &Agent::Expected::number);
  if (shift != agent_->expected_.end()) agent_->finish_shifts(shift->from, number_);
  agent_ = nullptr;
}

Agent::Agent(const Group& agents, MPI_Comm comm, Placement placement)
    : link_(agents.carrying(post::Traffic::user)),
      library_(agents.carrying(post::Traffic::library)),
      comm_(comm),
      placement_(placement),
      stopwatch_(agents.mailbox().ledger()) {}

post::Ledger::Timer Agent::interaction() { return post::Ledger::Timer(link_.mailbox().ledger()); }

PendingShift Agent::expect(int from, std::function<void()> receive) {
  expected_.push_back({++shifts_started_, from, std::move(receive)});
  return {*this, shifts_started_};
}

void Agent::finish_shifts(int from, std::uint64_t last_number) {
  for (auto shift = expected_.begin(); shift != expected_.end() && shift->number <= last_number;) {
    if (shift->from != from) {
      ++shift;
      continue;
    }
    shift->receive();
    shift = expected_.erase(shift);
  }
}

}  // namespace granule
