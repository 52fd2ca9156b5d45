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

}  // namespace granule::post
