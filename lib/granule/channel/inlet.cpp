#include <granule/channel/inlet.hpp>
#include <granule/channel/outlet.hpp>

namespace granule::channel {
namespace {

constexpr double service_worth_a_letter = 100e-6;
constexpr std::size_t bytes_worth_a_letter = 4 << 10;
constexpr std::uint64_t parcels_worth_a_letter = 64;
constexpr std::size_t most_spares = 16;
constexpr double slowest_link_rate = 100e6;
// A reader that is held up by others still counts as this many times quicker than it is, so that
// the window opens fast once they let go, and yet stays in proportion.
constexpr double most_optimism = 16;
// Fetching ahead costs a copy, so it is done only if the reader stays away for several times that.
constexpr double least_absence = 500e-6;
constexpr double absence_per_byte = 1 / 4e9;
// There it hides no transfer, and only frees a writer that waits to close.
constexpr double patience_on_one_machine = 0.2;

}  // namespace

void Inlet::gather(codec::Reader reader) {
  if (gathered_.empty() && !spare_contents_.empty()) {
    gathered_ = std::move(spare_contents_.back());
    spare_contents_.pop_back();
    gathered_.clear();
  }
  std::size_t size = reader.remaining();
  const std::byte* start = reader.take(size);
  gathered_.insert(gathered_.end(), start, start + size);
}

void Inlet::hear_parcel(post::Letter letter, codec::Reader reader) {
  auto docket = reader.get<Docket>();
  post::Parts* parts = letter.parts();
  if (parts != nullptr && (docket.far || closed_by_reader_ || platform::simulated())) {
    parts->prefetch();
    hub_.hurry();
  }
  gather(reader);
  waiting_.push_back({std::move(letter), std::exchange(gathered_, {}), docket, platform::now()});
  backlog_ += docket.span;
  if (!closed_by_reader_) next_position_ = waiting_.front().docket.first;
}

bool Inlet::tend(double now) {
  bool moving = false;
  for (std::size_t index = complete_; index < waiting_.size(); ++index) {
    const Parcel& parcel = waiting_[index];
    if (post::Parts* parts = parcel.letter.parts()) {
      double absence = now - std::max(parcel.arrived_at, fetched_at_.load());
      double patience = least_absence + absence_per_byte * double(parts->unfetched_size());
      if (ring_ != nullptr) patience += patience_on_one_machine;
      if (absence < patience && !closed_by_reader_ && !parcel.docket.far) {
        return moving || ring_ == nullptr;
      }
      moving |= !parts->prefetch();
    }
    if (!moving) ++complete_;
  }
  for (; closed_by_reader_ && complete_ > 0; --complete_) waiting_.pop_front();
  return moving;
}

Docket Inlet::take() {
  {
    Hub::Lock held = hub_.lock();
    if (!hub_.is_usable()) std::rethrow_exception(hub_.failure_);
    current_.emplace(std::move(waiting_.front()));
    waiting_.pop_front();
    if (complete_ > 0) --complete_;
    backlog_ -= current_->docket.span;
    next_position_ = waiting_.empty() ? nothing : waiting_.front().docket.first;
  }
  codec::Reader contents(current_->contents, this);
  codec::Reader::Array body = contents.open_array(1);
  if (body.apart) {
    large_body_ = allocate_bytes(body.size);
    fetch_part(large_body_.get());
  }
  const std::byte* start = body.apart ? large_body_.get() : contents.take(body.size);
  if (auto offset = current_->docket.in_ring) ring_reader_ = RingReader(ring_->data() + *offset);
  reader_ = codec::Reader({start, body.size}, &large_parts());
  items_left_ = current_->docket.items;
  return current_->docket;
}

void Inlet::forward_to(Outlet& outlet) {
  std::size_t size = reader_.remaining();
  outlet.put_encoded(std::exchange(items_left_, 0), {reader_.take(size), size}, large_parts());
}

codec::PartSource& Inlet::large_parts() {
  if (current_->docket.in_ring) return ring_reader_;
  return *this;
}

std::size_t Inlet::next_part_size() const {
  post::Parts* parts = current_->letter.parts();
  return parts != nullptr ? parts->next_part_size() : 0;
}

void Inlet::fetch_part(void* into) {
  double start = platform::now();
  auto size = static_cast<double>(next_part_size());
  fetched_at_ = std::numeric_limits<double>::infinity();
  Hub::Attendance attendance(hub_);
  current_->letter.parts()->fetch_part(into);
  fetched_at_ = platform::now();
  fetching_time_ += fetched_at_ - start;
  latency_ += std::max(fetched_at_ - start - size / slowest_link_rate, 0.0);
}

void Inlet::release(double busy) {
  if (!current_) return;
  reader_.expect_end();
  double now = platform::now();
  double held_up = now - std::max(current_->arrived_at, std::exchange(released_at_, now));
  ++owed_.parcels;
  owed_.service += std::max(busy - std::exchange(latency_, 0), held_up / most_optimism);
  owed_bytes_ += current_->docket.in_ring
                     ? batch_capacity
                     : std::max(current_->letter.size(), current_->contents.size());
  owed_since_ = current_->arrived_at;
  writers_unread_ = current_->docket.unread;
  large_body_.reset();
  Hub::Lock held = hub_.lock();
  if (spare_contents_.size() < most_spares)
    spare_contents_.push_back(std::move(current_->contents));
  current_.reset();
}

bool Inlet::may_hold_up_writer() const {
  return owed_bytes_ >= bytes_worth_a_letter || owed_.parcels >= parcels_worth_a_letter;
}

bool Inlet::owes_much() const {
  return owed_.service >= service_worth_a_letter ||
         (may_hold_up_writer() && owed_.parcels >= writers_unread_ / 4);
}

void Inlet::repay() {
  if (!owes()) return;
  Credit credit = std::exchange(owed_, {});
  owed_bytes_ = 0;
  Hub::Lock held = hub_.lock();
  if (said_farewell_ || !hub_.is_usable()) return;
  credit.held = platform::now() - owed_since_;
  hub_.draft(link_, Topic::credit).put(credit);
  hub_.send(peer_);
}

void Inlet::hear_offer(const SharedMemory::Address& address) {
  if (said_farewell_) return;
  ring_ = SharedMemory::attach(address);
  if (ring_ == nullptr) return;
  hub_.draft(link_, Topic::accept);
  hub_.send(peer_);
}

void Inlet::hear_end(Farewell farewell) {
  heard_ = farewell;
  say_farewell(Farewell::answer);
}

void Inlet::say_farewell(Farewell farewell) {
  if (std::exchange(said_farewell_, true) || !hub_.is_usable()) return;
  hub_.draft(link_, Topic::hang_up).put(farewell);
  hub_.send(peer_);
}

void Inlet::close(Farewell farewell) {
  Hub::Lock held = hub_.lock();
  closed_by_reader_ = true;
  items_left_ = 0;
  next_position_ = nothing;
  say_farewell(farewell);
  if (current_) waiting_.push_front(*std::exchange(current_, std::nullopt));
  complete_ = 0;
  // The writer's large items are not gone until they have been fetched.
  if (hub_.is_usable()) tend(platform::now());
}

void Inlet::drop_all() {
  items_left_ = 0;
  complete_ = 0;
  current_.reset();
  waiting_.clear();
}

}  // namespace granule::channel
