#include <fmt/format.h>

#include <algorithm>
#include <granule/core/codec/type_id.hpp>
#include <granule/core/error.hpp>
#include <granule/core/post/mailbox.hpp>
#include <limits>
#include <utility>

namespace granule::post {
namespace {

constexpr double poll_interval = 1e-3;

// Over TCP, a notice that came long ago may need several polls to surface. Its rank may have left
// its meter by now, and without a thread would never take a large letter.
constexpr double long_absence = 0.1;
constexpr int polls_after_absence = 16;

// How long a rank waits for something else before it absorbs a letter's parts. That is what keeps a
// ring of large sends from deadlock, but it costs memory and a copy.
double absorbing_delay(const Letter& letter) {
  Lane lane = letter.label().lane;
  // The outermost host takes results in order, however long they wait, and in place.
  if (lane.traffic() == Traffic::host && lane.depth() == 0 && letter.from() != 0) {
    return std::numeric_limits<double>::infinity();
  }
  // These get stuck only when ranks make different calls.
  if (lane.is_collective() || lane.traffic() == Traffic::host) return 1;
  constexpr double least_delay = 50e-6;
  constexpr double copying_rate = 5e9;
  if (platform::simulated()) return 0;
  return least_delay + static_cast<double>(letter.size()) / copying_rate;
}

}  // namespace

std::function<double()> Mailbox::swap_clock(std::function<double()> clock) {
  next_poll_ = std::numeric_limits<double>::lowest();
  return std::exchange(ledger_.clock, std::move(clock));
}

void Mailbox::count_sent(const Label& label) {
  if (label.lane.traffic() == Traffic::closing) return;
  ledger_.volume.bytes_sent += draft_->total_size();
  ++ledger_.volume.messages_sent;
  ++balances_[label.lane.depth()];
}

Letter Mailbox::count_received(Letter letter) {
  Lane lane = letter.label().lane;
  if (lane.traffic() == Traffic::closing) return letter;
  ledger_.volume.bytes_received += letter.size();
  ++ledger_.volume.messages_received;
  --balances_[lane.depth()];
  return letter;
}

void Mailbox::send_awaited(int to, Label label) {
  count_sent(label);
  transport_.send_awaited(to, label);
}

void Mailbox::send_detached(int to, Label label, std::shared_ptr<const void> owner) {
  count_sent(label);
  transport_.send_detached(to, label, std::move(owner));
  transport_.detached_count();
}

template <class Done>
void Mailbox::wait_until(Done done) {
  if (done()) return;
  platform::Wait wait(transport_.bytes_in_flight());
  do {
    absorb_overdue(wait.waited());
    if (auto letter = transport_.poll(wait)) file(std::move(*letter), nullptr);
  } while (!done());
}

void Mailbox::finish_awaited(std::size_t count) {
  wait_until([&] { return transport_.awaited_down_to(count); });
}

void Mailbox::finish_detached() {
  wait_until([&] { return transport_.detached_count() == 0; });
}

Letter Mailbox::take_filed(Filed::iterator entry) {
  std::erase(unfetched_, &entry->second);
  return count_received(std::move(filed_.extract(entry).mapped()));
}

Letter Mailbox::receive(int from, Lane lane) {
  std::pair address(lane, from);
  if (auto first = filed_.lower_bound(address); first != filed_.end() && first->first == address) {
    return take_filed(first);
  }
  Vigil vigil = watch_.begin(from, lane);
  for (platform::Wait wait(transport_.bytes_in_flight());; watch_.keep(vigil, wait.waited())) {
    absorb_overdue(wait.waited());
    auto letter = transport_.poll(wait);
    if (!letter) continue;
    if (letter->from() == from && letter->label().is_in(lane)) {
      return count_received(std::move(*letter));
    }
    file(std::move(*letter), &vigil);
  }
}

std::optional<Letter> Mailbox::try_receive(Lane lane, platform::Wait* wait) {
  throw_if_failed();
  auto first = filed_.lower_bound({lane, 0});
  if (first != filed_.end() && first->first.first == lane) return take_filed(first);
  auto letter = wait != nullptr ? transport_.poll(*wait) : transport_.poll();
  for (; letter; letter = transport_.poll()) {
    if (letter->label().is_in(lane)) return count_received(std::move(*letter));
    file(std::move(*letter), nullptr);
  }
  return std::nullopt;
}

void Mailbox::await_signal(int from, Lane lane, FunctionRef<bool()> has_come) {
  Vigil vigil = watch_.begin(from, lane);
  for (platform::Wait wait(transport_.bytes_in_flight()); !has_come();) {
    watch_.keep(vigil, wait.waited());
    absorb_overdue(wait.waited());
    if (auto letter = transport_.poll(wait)) file(std::move(*letter), &vigil);
  }
}

void Mailbox::muster(std::span<const int> members, Lane lane) {
  throw_if_failed();
  bool leads = rank() == members.front();
  auto may_go = [&] { return muster_.answer() == Muster::Answer::go; };
  std::exception_ptr error;
  try {
    if (leads) {
      for (int other : members.subspan(1)) {
        await_signal(other, lane, [&] { return muster_.has_reported(other); });
      }
      muster_.let_go(members.subspan(1));
    } else {
      muster_.report_to(members.front());
      await_signal(members.front(), lane, may_go);  // After a refusal, a notice ends this.
    }
    transport_.detached_count();
    return;
  } catch (...) {
    error = std::current_exception();
  }
  fail(error);
  recovery_.drop_letters_until(error_timeout_,
                               [&] { return leads || muster_.answer() != Muster::Answer::none; });
  if (leads || !may_go()) std::rethrow_exception(error);
}

void Mailbox::file(Letter letter, const Vigil* vigil) {
  if (letter.label().purpose == Purpose::probe) return watch_.hear(letter, vigil);
  if (letter.label().is_signal()) {
    recovery_.hear(letter);
    return throw_if_failed();
  }
  Lane lane = letter.label().lane;
  if (lane == Lane(lane.depth(), Traffic::closing))
    bookkeeping_arrival(lane.depth()) = ledger_.now();
  letter.keep();
  std::pair address(lane, letter.from());
  const Letter& filed = filed_.emplace(address, std::move(letter))->second;
  if (filed.parts() != nullptr) unfetched_.push_back(&filed);
}

void Mailbox::absorb_overdue(double waited) {
  for (std::size_t index = 0; index < unfetched_.size();) {
    const Letter& letter = *unfetched_[index];
    if (waited < absorbing_delay(letter)) {
      ++index;
      continue;
    }
    unfetched_.erase(unfetched_.begin() + static_cast<std::ptrdiff_t>(index));
    letter.parts()->absorb();
  }
}

void Mailbox::poll() {
  throw_if_failed();
  while (auto letter = transport_.poll()) file(std::move(*letter), nullptr);
}

void Mailbox::poll_and_reschedule() {
  // A clock of the caller's own says nothing of real time.
  if (ledger_.clock) return poll();
  bool was_away =
      next_poll_ > 0 && ledger_.started > next_poll_ + long_absence && !platform::simulated();
  next_poll_ = ledger_.started + poll_interval;
  for (int polls = was_away ? polls_after_absence : 1; polls > 0; --polls) poll();
}

void Mailbox::throw_unreceived(int depth, int outermost) {
  auto is_unreceived = [&](const auto& entry) {
    Lane lane = entry.first.first;
    return lane.traffic() != Traffic::closing && (lane.depth() == depth || depth == outermost);
  };
  wait_until([&] { return std::ranges::any_of(filed_, is_unreceived); });
  const Letter& letter = std::ranges::find_if(filed_, is_unreceived)->second;
  if (letter.label().lane.is_collective()) {
    throw Error(fmt::format("rank {} made a collective call that rank {} did not make",
                            letter.from(), rank()));
  }
  throw Error(fmt::format("rank {} sent a message ({}) that rank {} never received", letter.from(),
                          codec::type_name(letter.label().type), rank()));
}

void Mailbox::throw_if_failed() const {
  if (recovery_.failure()) std::rethrow_exception(recovery_.failure());
}

void Mailbox::fail(const std::exception_ptr& error) {
  unfetched_.clear();
  filed_.clear();
  recovery_.fail(error);
}

void Mailbox::fail_and_finish(const std::exception_ptr& error, std::size_t count) {
  fail(error);
  recovery_.drop_letters_until(error_timeout_, [&] { return transport_.awaited_down_to(count); });
}

void Mailbox::linger_until(FunctionRef<bool()> done) {
  fail(failure());
  recovery_.drop_letters_until(Seconds::max(), done);
}

std::exception_ptr Mailbox::settle() {
  fail(failure());
  balances_ = {};
  watch_.set_progress(Progress::working);
  return recovery_.settle(error_timeout_);
}

void Mailbox::next_epoch() {
  watch_.set_progress(Progress::working);
  transport_.next_epoch();
}

}  // namespace granule::post
