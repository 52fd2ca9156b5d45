#include <granule/core/error.hpp>
#include <granule/core/message_of.hpp>
#include <granule/core/post/complaint.hpp>
#include <granule/core/post/recovery.hpp>
#include <utility>

namespace granule::post {
namespace {

constexpr Seconds leaders_head_start{2};  // The leader knows who is missing, so let it speak.

}  // namespace

void Recovery::fail(const std::exception_ptr& error) {
  if (failure_) return;
  failure_ = error;
  leader_ = transport_.rank();
  sent_notices_ = true;
  message_ = message_of(error);
  for (int rank = 0; rank < transport_.size(); ++rank) {
    if (rank != leader_)
      transport_.signal(rank, Purpose::notice, std::as_bytes(std::span(message_)));
  }
}

void Recovery::hear(Letter& signal) {
  muster_.hear(signal);
  Purpose purpose = signal.label().purpose;
  if (purpose == Purpose::ready) ready_.insert(signal.from());
  if (purpose == Purpose::release) released_ = true;
  if (purpose == Purpose::notice && (!failure_ || signal.from() < leader_)) {
    leader_ = signal.from();
    message_.resize(signal.size());
    signal.open().read(message_.data(), message_.size());
    if (!sent_notices_) failure_ = std::make_exception_ptr(RemoteError(leader_, message_));
  }
}

void Recovery::drop_letters_until(Seconds timeout, FunctionRef<bool()> done) {
  for (platform::Wait wait;;) {
    transport_.discard_abandoned();
    muster_.refuse_all();
    if (done()) return;
    if (auto letter = transport_.poll(wait)) hear(*letter);
    if (timeout == Seconds::max()) continue;
    bool leads = leader_ == transport_.rank();
    Seconds waited(wait.waited());
    if (waited > (leads ? timeout : timeout + leaders_head_start)) {
      complain(gives_up);
      MPI_Abort(transport_.comm(), 2);
    }
    if (leads && waited > patience && !std::exchange(complained_, true)) complain(is_waiting);
  }
}

void Recovery::complain(const char* outcome) const {
  std::vector<int> missing;
  for (int rank = 0; rank < transport_.size(); ++rank) {
    bool leads = leader_ == transport_.rank();
    if (rank != transport_.rank() && (leads ? !ready_.contains(rank) : rank == leader_)) {
      missing.push_back(rank);
    }
  }
  print_complaint(leader_, message_, transport_.rank(), outcome, missing);
}

void Recovery::roll_call(Seconds timeout) {
  int answered = transport_.rank();
  drop_letters_until(timeout, [&] {
    // A lower leader may yet come to light. It will not answer a higher one, who so never wins.
    if (answered != leader_) transport_.signal(answered = leader_, Purpose::ready);
    return leader_ == transport_.rank() ? std::ssize(ready_) == transport_.size() - 1 : released_;
  });
  released_ = false;
  if (leader_ != transport_.rank()) return;
  for (int rank : std::exchange(ready_, {})) transport_.signal(rank, Purpose::release);
}

std::exception_ptr Recovery::settle(Seconds timeout) {
  auto all_gone = [&] { return transport_.awaited_down_to(0) && transport_.detached_count() == 0; };
  roll_call(timeout);
  // Envelopes arrive in order, so a rank that has taken this one has taken all before it.
  for (int rank = 0; rank < transport_.size(); ++rank) {
    if (transport_.peer(rank).written_to) transport_.signal(rank, Purpose::flush);
  }
  drop_letters_until(timeout, all_gone);
  roll_call(timeout);
  drop_letters_until(timeout, all_gone);

  transport_.forget_peers();
  transport_.next_epoch();
  ready_.clear();
  sent_notices_ = complained_ = false;
  return std::exchange(failure_, nullptr);
}

}  // namespace granule::post
