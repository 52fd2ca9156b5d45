#include <granule/channel/outlet.hpp>

namespace granule::channel {
namespace {

constexpr double sparse_gap = 100e-6;
constexpr std::uint32_t sparse_span = 2;
constexpr double far_round_trip = 1e-3;

struct Cargo {
  std::shared_ptr<const void> ticket;
  std::shared_ptr<const void> item;
  codec::Writer body;
};

}  // namespace

void Outlet::set_up(std::uint32_t type, const Window& window) {
  Hub::Lock held = hub_.lock();
  type_ = type;
  window_ = window;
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
      start_parcel(first_ + Fill::span(sent), Fill::span(rest), Fill::items(rest));
  letter.write_array(batch_.get() + Fill::bytes(sent), Fill::bytes(rest), 1, false);
  finish_parcel(letter, Fill::span(rest), ticket_);
}

void Outlet::send_scratch(std::shared_ptr<const void> item) {
  auto cargo =
      std::make_shared<Cargo>(Cargo{ticket_, item, std::exchange(scratch_, codec::Writer())});
  if (item != nullptr) lent_.push_back(std::move(item));
  Hub::Lock held = hub_.lock();
  is_open_ = false;
  send_batch();
  std::uint64_t first = position();
  sent_fill_ = fill_ += Fill::one_position;
  if (said_farewell_ || !hub_.is_usable()) return;
  codec::Writer& letter = start_parcel(first, 1, 1);
  // Each array that was large enough to be a part of the item becomes a part of the letter.
  auto attach = [&](codec::Bytes bytes) {
    letter.write_array(bytes.data(), bytes.size(), 1, true);
  };
  attach(cargo->body.body());
  std::ranges::for_each(cargo->body.parts(), attach);
  finish_parcel(letter, 1, std::move(cargo));
}

void Outlet::free_sent_items() {
  while (!lent_.empty()) {
    if (Hub::Lock held = hub_.lock(); lent_.front().use_count() > 1) return;
    lent_.pop_front();
  }
}

codec::Writer& Outlet::start_parcel(std::uint64_t first, std::uint32_t span, std::uint32_t items) {
  codec::Writer& letter = hub_.draft(link_, Topic::parcel);
  letter.put(Docket{first, span, items, type_, window_.round_trip() > far_round_trip});
  return letter;
}

void Outlet::finish_parcel(codec::Writer& letter, std::uint32_t span,
                           std::shared_ptr<const void> owner) {
  window_.note_sent(platform::now(), span, letter.total_size());
  show_window();
  hub_.send(peer_, std::move(owner));
  sent_at_ = platform::now();
}

void Outlet::hear_credit(const Credit& credit) {
  window_.note_credit(platform::now(), credit);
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
