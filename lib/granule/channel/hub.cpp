#include <bit>
#include <granule/channel/inlet.hpp>
#include <granule/channel/outlet.hpp>
#include <granule/core/thread_level.hpp>

namespace granule::channel {
namespace {

using namespace std::chrono_literals;

constexpr auto quick_tick = 400us;  // The longest that an item waits in a batch.
constexpr auto slow_tick = 2ms;
constexpr int quick_ticks = 4;
constexpr double idle_before_tending = 1e-3;
constexpr double least_poll_interval = 20e-6;

}  // namespace

Hub::Hub(post::Mailbox& mailbox, post::Lane lane, std::atomic<bool>* alarm)
    : mailbox_(mailbox), lane_(lane), alarm_(alarm), has_thread_(threads_may_call_mpi()) {
  if (has_thread_) thread_ = std::thread([this] { keep_moving(); });
}

Hub::~Hub() { shut_down(); }

void Hub::shut_down() {
  {
    Lock held = lock();
    if (!failure_) failure_ = std::make_exception_ptr(Error("the channel's MPI has ended"));
    for (auto& [address, inlet] : inlets_) inlet->drop_all();
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

template <class End>
std::shared_ptr<End>& Hub::find(std::map<Address, std::shared_ptr<End>>& ends, Address address) {
  // Without a thread, nothing else may come by to do it.
  if (!has_thread_ && !ends.contains(address) && std::has_single_bit(ends.size()))
    forget_spent_ends();
  std::shared_ptr<End>& end = ends[address];
  if (end == nullptr) {
    end = std::make_shared<End>(*this, address.first, address.second);
    hurry();
  }
  return end;
}

std::shared_ptr<Outlet> Hub::outlet(int peer, std::uint64_t link) {
  Lock held = lock();
  return find(outlets_, {peer, link});
}

std::shared_ptr<Inlet> Hub::inlet(int peer, std::uint64_t link) {
  Lock held = lock();
  std::shared_ptr<Inlet> inlet = find(inlets_, {peer, link});
  inlet->is_claimed_ = true;
  return inlet;
}

codec::Writer& Hub::draft(std::uint64_t link, Topic topic) {
  codec::Writer& writer = mailbox_.draft(true);
  writer.put(Heading{link, topic});
  return writer;
}

void Hub::send(int peer, std::shared_ptr<const void> owner) {
  mailbox_.send_detached(peer, {.lane = lane_}, std::move(owner));
  bytes_in_flight_ = mailbox_.bytes_in_flight();
  if (bytes_in_flight_ == 0) return;
  next_poll_at_ = 0;
  hurry_transfers();
}

void Hub::hurry() {
  if (std::exchange(quick_ticks_left_, quick_ticks) == 0) wake_.notify_one();
}

void Hub::hurry_transfers() {
  if (!was_attended_) hurry();
}

void Hub::raise_alarm() {
  if (alarm_ != nullptr) *alarm_ = true;
}

void Hub::hand_over(post::Letter letter) {
  codec::Reader reader = letter.open();
  auto [link, topic] = reader.get<Heading>();
  Address address(letter.from(), link);
  switch (topic) {
    case Topic::parcel:
      find(inlets_, address)->hear_parcel(std::move(letter), reader);
      break;
    case Topic::slice:
      find(inlets_, address)->gather(reader);
      break;
    case Topic::credit:
      find(outlets_, address)->hear_credit(reader.get<Credit>());
      break;
    case Topic::offer:
      find(inlets_, address)->hear_offer(reader.get<SharedMemory::Address>());
      break;
    case Topic::accept:
      find(outlets_, address)->hear_acceptance();
      break;
    case Topic::end:
      find(inlets_, address)->hear_end(reader.get<Farewell>());
      raise_alarm();
      break;
    case Topic::hang_up:
      find(outlets_, address)->hear_hang_up(reader.get<Farewell>());
      raise_alarm();
      break;
  }
  ++news_;
}

void Hub::take_letters(platform::Wait* wait) {
  if (failure_) std::rethrow_exception(failure_);
  // A simulation blocks in its wait, which is not what a poll costs.
  const bool is_timed = wait == nullptr;
  const double began_at = is_timed ? platform::now() : 0;
  try {
    while (auto letter = mailbox_.try_receive(lane_, std::exchange(wait, nullptr))) {
      hand_over(std::move(*letter));
    }
    if (mailbox_.detached_count() > 0) hurry_transfers();
    bytes_in_flight_ = mailbox_.bytes_in_flight();
  } catch (...) {
    failure_ = std::current_exception();
    raise_alarm();
    throw;
  }
  if (is_timed) schedule_poll(began_at);
}

// Where ranks outnumber cores, MPI gives the core away in each poll. On a loaded machine that takes
// milliseconds, which a rank with work to do cannot spare for every item.
void Hub::schedule_poll(double last_began_at) {
  constexpr double longest_poll = 10e-3;
  constexpr double fading = 0.1;
  constexpr double share_for_polling = 0.1;
  double now = platform::now();
  poll_time_ += fading * (std::min(now - last_began_at, longest_poll) - poll_time_);
  double pause = bytes_in_flight_ > 0 ? 0 : poll_time_ / share_for_polling;
  next_poll_at_ = now + std::max(pause, least_poll_interval);
}

// Returns whether any transfer is under way.
bool Hub::tend_inlets() {
  bool moving = false;
  double now = platform::now();
  for (auto& [address, inlet] : inlets_) moving |= inlet->tend(now);
  mailbox_.discard_abandoned();
  forget_spent_ends();
  return moving;
}

void Hub::forget_spent_ends() {
  std::erase_if(inlets_, [](const auto& entry) { return entry.second->is_spent(); });
  std::erase_if(outlets_, [](const auto& entry) { return entry.second->is_spent(); });
}

void Hub::poll() {
  Lock held = lock();
  take_letters(nullptr);
}

double Hub::poll_if_due() {
  double now = platform::now();
  if (now < next_poll_at_) return 0;
  poll();
  return platform::now() - now;
}

void Hub::pause_and_poll(platform::Wait& wait) {
  bool blocks = platform::simulated();
  if (!blocks) wait.pause();
  Lock held = lock();
  take_letters(blocks ? &wait : nullptr);
  if (!has_thread_ && wait.waited() >= idle_before_tending) tend_inlets();
}

void Hub::keep_moving() {
  Lock held = lock();
  try {
    while (!failure_) {
      if (quick_ticks_left_ > 0) {
        wake_.wait_for(held, quick_tick);
        --quick_ticks_left_;
      } else if (inlets_.empty() && outlets_.empty()) {
        wake_.wait(held);
      } else if (wake_.wait_for(held, slow_tick) == std::cv_status::no_timeout) {
        continue;
      }
      was_attended_ = attendants_ > 0;
      if (!was_attended_ && platform::now() >= next_poll_at_) take_letters(nullptr);
      for (auto& [address, outlet] : outlets_) outlet->send_leftovers();
      if (tend_inlets()) hurry_transfers();
    }
  } catch (...) {
    if (!failure_) failure_ = std::current_exception();
    raise_alarm();
  }
}

void Hub::fail(const std::exception_ptr& error) {
  Lock held = lock();
  if (!failure_) failure_ = error;
  mailbox_.fail(error);
}

void Hub::close_all() {
  Lock held = lock();
  for (auto& [address, outlet] : outlets_) outlet->say_farewell(Farewell::orderly);
  for (auto& [address, inlet] : inlets_) {
    inlet->say_farewell(inlet->is_claimed_ ? Farewell::orderly : Farewell::absent);
  }
}

std::set<int> Hub::awaited_peers() {
  Lock held = lock();
  std::set<int> peers;
  auto add = [&](const auto& entry) {
    if (entry.second->farewell() == Farewell::none) peers.insert(entry.first.first);
  };
  std::ranges::for_each(outlets_, add);
  std::ranges::for_each(inlets_, add);
  return peers;
}

bool Hub::is_quiet() {
  Lock held = lock();
  auto is_closed = [](const auto& entry) { return entry.second->farewell() != Farewell::none; };
  return std::ranges::all_of(outlets_, is_closed) && std::ranges::all_of(inlets_, is_closed);
}

}  // namespace granule::channel
