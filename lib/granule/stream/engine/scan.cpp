#include <granule/stream/engine/scan.hpp>

namespace granule::stream::engine {
namespace {

using Found = Collector::Found;

/// The next positions that a scan will read and write.
struct Bookmark {
  std::uint64_t input;
  std::uint64_t output;
};

}  // namespace

Scan::Scan(Host& host, const Stage& stage, std::size_t index, Tally& tally,
           std::unique_ptr<Scanner>& scanner, std::shared_ptr<channel::Inlet> luggage)
    : Anchor(host, Role::scan, index, tally),
      stage_(stage),
      scanner_(scanner),
      luggage_(std::move(luggage)) {}

void Scan::leave(Departure departure) {
  if (state() == State::finished) return departure.luggage->close();
  departure_ = std::move(departure);
  wake();
}

bool Scan::is_unheard() const {
  return has_left_ ? departure_->relay->is_hung_up() : Anchor::is_unheard();
}

void Scan::run() {
  if (!unpack()) return output->close();
  while (await_work()) {
    work();
    yield();
  }
  if (!departure_) return output->close();
  pack();
  relay();
}

bool Scan::unpack() {
  if (scanner_ == nullptr) scanner_ = stage_.make_scanner(*output, tally());
  if (luggage_ == nullptr) {
    scanner_->start();
    return true;
  }
  wait(State::starved, [&] { return luggage_->farewell() != Farewell::none; });
  if (luggage_->is_drained()) return false;
  luggage_->take();
  auto bookmark = luggage_->get<Bookmark>();
  luggage_->release(0);
  luggage_->take();
  scanner_->receive_state(*luggage_);
  luggage_->release(0);
  input->start_at(bookmark.input);
  output->start_at(bookmark.output);
  count_arrival();
  return true;
}

bool Scan::await_work() {
  Found found = Found::nothing;
  wait(State::starved, [&] {
    do {
      input->release_parcel();
      found = input->look();
    } while (found == Found::gap);
    return departure_ || found == Found::item || found == Found::end;
  });
  if (found != Found::item) return false;
  wait(State::blocked, [&] {
    is_stranded_ = is_held_up();
    if (departure_ || is_stranded_) return departure_.has_value();
    Consumer* entrance = output->find_entrance();
    if (entrance != nullptr) scanner_->pass_results_to(*entrance);
    return entrance != nullptr;
  });
  return !departure_;
}

void Scan::work() {
  auto has_more = [&] {
    return input->is_at_hand() || (!input->release_parcel() && input->look() == Found::item);
  };
  do {
    tally().items += 1;
    input->get_into(*scanner_);
    tally().written += 1;
  } while (output->is_run_open() && has_more());
  input->release_parcel();
}

void Scan::pack() {
  channel::Outlet& luggage = *departure_->luggage;
  luggage.open(0);
  luggage.put(Bookmark{input->position() - input->items_at_hand(), output->position()});
  luggage.open(1);
  scanner_->send_state(luggage);
  luggage.close();
  output->close(Farewell::continued);
  has_left_ = true;
}

// It does not wait for room: no more can come than was on its way when the move was ordered.
void Scan::relay() {
  Delivery& relay = *departure_->relay;
  std::uint64_t position = input->position() - input->items_at_hand();
  auto next_position = [&]() -> Delivery& {
    if (!relay.is_open()) relay.open(position);
    ++position;
    return relay;
  };
  Found found = Found::nothing;
  while (found != Found::end && found != Found::intermission) {
    wait(State::ready, [&] { return (found = input->look()) != Found::nothing; });
    while (position < input->position() - input->items_at_hand()) next_position().skip();
    while (input->items_at_hand() > 0) input->get_into(next_position());
    input->release_parcel();
  }
  relay.close(found == Found::end ? Farewell::orderly : Farewell::continued);
}

void Scan::hang_up() {
  if (!has_left_) tally().has_ended = true;
  input->hang_up();
  if (luggage_ != nullptr) luggage_->close();
  if (departure_) departure_->luggage->close();
}

}  // namespace granule::stream::engine
