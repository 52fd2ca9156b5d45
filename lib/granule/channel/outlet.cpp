#include <granule/channel/outlet.hpp>

namespace granule::channel {
namespace {

constexpr double sparse_gap = 100e-6;
constexpr std::uint32_t sparse_span = 2;

}  // namespace

void Outlet::set_up(std::uint32_t type, const Window& window,
                    std::atomic<std::uint64_t>* odometer) {
  Hub::Lock held = hub_.lock();
  type_ = type;
  window_ = window;
  odometer_ = odometer;
}

double Outlet::fullness() const {
  Hub::Lock held = hub_.lock();
  return said_farewell_ ? 0 : window_.fullness();
}

void Outlet::open(std::uint64_t position) {
  if (batch_ == nullptr) batch_ = allocate_bytes(batch_capacity);
  free_sent_items();
  Hub::Lock held = hub_.lock();
  send_batch();
  first_ = position;
  fill_ = sent_fill_ = 0;
  if (is_sparse_) is_sparse_ = platform::now() - sent_at_ > sparse_gap;
  // Without a thread, an item that waited for others might wait for ever.
  grain_ = hub_.has_thread() && !is_sparse_ ? window_.grain() : 1;
  if (grain_ > 1) hub_.hurry();
  is_open_ = true;
}

void Outlet::flush() {
  Hub::Lock held = hub_.lock();
  is_open_ = false;
  send_batch();
}

void Outlet::send_leftovers() {
  // The writer may add one more item before it sees that the run has ended.
  bool may_grow = is_open_ && grain_ > 1;
  std::uint32_t span = Fill::span(fill_ - sent_fill_);
  if (may_grow || span > 0) hub_.hurry();
  if (span == 0 || grain_ == 1) return;
  is_open_ = false;
  is_sparse_ = Fill::span(fill_) <= sparse_span;
  send_batch();
}

void Outlet::send_batch() {
  std::uint64_t fill = fill_;
  std::uint64_t sent = std::exchange(sent_fill_, fill);
  std::uint64_t rest = fill - sent;
  if (rest == 0 || said_farewell_ || !hub_.is_usable()) return;
  codec::Writer& letter =
      start_parcel({first_ + Fill::span(sent), Fill::span(rest), Fill::items(rest)});
  letter.write_array(batch_.get() + Fill::bytes(sent), Fill::bytes(rest), 1, false);
  finish_parcel(Fill::span(rest), Fill::bytes(rest), ticket_);
}

void Outlet::free_sent_items() {
  while (!lent_.empty()) {
    if (Hub::Lock held = hub_.lock(); lent_.front().use_count() > 1) return;
    lent_.pop_front();
  }
}

codec::Writer& Outlet::start_parcel(Docket docket) {
  docket.type = type_;
  docket.unread = static_cast<std::uint32_t>(window_.parcels());
  docket.far = window_.is_far();
  codec::Writer& letter = hub_.draft(link_, Topic::parcel);
  letter.put(docket);
  return letter;
}

void Outlet::finish_parcel(std::uint32_t span, std::size_t bytes,
                           std::shared_ptr<const void> owner) {
  window_.note_sent(platform::now(), span, bytes);
  if (odometer_ != nullptr) *odometer_ += bytes;
  show_window();
  hub_.send(peer_, std::move(owner));
  sent_at_ = platform::now();
}

void Outlet::hear_credit(const Credit& credit) {
  window_.note_credit(platform::now(), credit);
  ring_space_.free_before(window_.parcels_read());
  show_window();
}

void Outlet::show_window() {
  has_room_ = window_.has_room() && heard_ == Farewell::none;
  parcels_ = window_.parcels();
}

void Outlet::hear_hang_up(Farewell farewell) {
  heard_ = farewell;
  show_window();
  say_farewell(Farewell::answer);
}

void Outlet::say_farewell(Farewell farewell) {
  is_open_ = false;
  send_batch();
  if (std::exchange(said_farewell_, true) || !hub_.is_usable()) return;
  hub_.draft(link_, Topic::end).put(farewell);
  hub_.send(peer_, ticket_);
}

void Outlet::close(Farewell farewell) {
  Hub::Lock held = hub_.lock();
  say_farewell(farewell);
  closed_by_writer_ = true;
}

}  // namespace granule::channel
