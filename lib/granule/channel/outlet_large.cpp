// The ways for an item that is too large for a batch.

#include <granule/channel/outlet.hpp>

namespace granule::channel {
namespace {

constexpr std::size_t ring_size = 64 << 20;
// Touching a ring's pages for the first time costs as much as ten transfers.
constexpr std::uint64_t parcels_before_ring = 8;

// A part costs a round trip. Over a network, that is dearer than copying an item of this size into
// letters that leave at once.
constexpr std::size_t most_size_to_slice = 512 << 10;

struct Cargo {
  std::shared_ptr<const void> ticket;
  std::shared_ptr<const void> owner;
  codec::Writer body;
};

}  // namespace

std::optional<std::uint64_t> Outlet::take_last_position() {
  is_open_ = false;
  send_batch();
  std::uint64_t last = position();
  sent_fill_ = fill_ += Fill::one_position;
  return said_farewell_ || !hub_.is_usable() ? std::nullopt : std::optional(last);
}

bool Outlet::is_better_sliced() {
  // Copying takes no simulated time, so there it would flatter.
  if (scratch_.total_size() > most_size_to_slice || platform::simulated()) return false;
  Hub::Lock held = hub_.lock();
  offer_ring();
  return ring_space_.size() == 0;
}

void Outlet::send_in_slices() {
  codec::Bytes rest = scratch_.body();
  Hub::Lock held = hub_.lock();
  std::optional<std::uint64_t> first = take_last_position();
  if (!first) return;
  for (bool is_first = true;; is_first = false) {
    bool is_last = rest.size() <= batch_capacity;
    codec::Writer& letter = is_last ? start_parcel({.first = *first, .span = 1, .items = 1})
                                    : hub_.draft(link_, Topic::slice);
    if (is_first) letter.put(std::uint64_t{rest.size()});  // As for any array.
    letter.write(rest.data(), std::min(rest.size(), batch_capacity));
    if (is_last) return finish_parcel(1, scratch_.total_size(), ticket_);
    hub_.send(peer_, ticket_);
    rest = rest.subspan(batch_capacity);
  }
}

void Outlet::send_alone(std::span<const codec::Bytes> parts, std::shared_ptr<const void> owner,
                        std::optional<std::size_t> in_ring) {
  std::size_t size = scratch_.total_size();
  codec::Bytes body = scratch_.body();
  auto cargo = std::make_shared<Cargo>(Cargo{ticket_, std::move(owner), codec::Writer()});
  if (body.size() >= codec::least_part_size) std::swap(cargo->body, scratch_);

  Hub::Lock held = hub_.lock();
  std::optional<std::uint64_t> first = take_last_position();
  if (!first) return;
  // Each array that was large enough to be a part of the item becomes a part of the letter.
  codec::Writer& letter =
      start_parcel({.first = *first, .span = 1, .items = 1, .in_ring = in_ring});
  letter.write_array(body.data(), body.size(), 1, true);
  for (codec::Bytes part : parts) letter.write_array(part.data(), part.size(), 1, true);
  finish_parcel(1, size, std::move(cargo));
}

void Outlet::send_scratch(std::shared_ptr<const void> owner) {
  send_alone(scratch_.parts(), std::move(owner));
}

void Outlet::put_encoded(std::uint32_t items, codec::Bytes body, codec::PartSource& parts) {
  if (parts.next_part_size() == 0 && body.size() <= batch_capacity) {
    std::ranges::copy(body, batch_.get());
    publish(body.size() + items * (Fill::one_item + Fill::one_position));
    return flush();
  }
  auto copies = std::make_shared<std::vector<std::unique_ptr<std::byte[]>>>();
  scratch_.restart(true);
  while (std::size_t size = parts.next_part_size()) {
    parts.fetch_part(copies->emplace_back(allocate_bytes(size)).get());
    scratch_.write_array(copies->back().get(), size, 1, true);
  }
  scratch_.rewind({.parts = copies->size()});  // The body already has the parts' sizes.
  scratch_.write(body.data(), body.size());
  send_scratch(std::move(copies));
}

void Outlet::offer_ring() {
  if (std::exchange(has_offered_ring_, true) || said_farewell_ || !hub_.is_usable()) return;
  if (!window_.options().shared_memory || platform::simulated()) return;
  ring_ = SharedMemory::create(std::min(ring_size, window_.options().memory_limit));
  if (ring_ == nullptr) return;
  hub_.draft(link_, Topic::offer).put(ring_->address());
  hub_.send(peer_, ticket_);
}

bool Outlet::send_through_ring(bool must_copy) {
  Hub::Lock held = hub_.lock();
  offer_ring();
  bool pays = window_.reading_rate() >= Window::copying_rate &&
              window_.parcels_read() >= parcels_before_ring;
  if (!must_copy && !pays) return false;
  send_batch();
  std::optional<std::size_t> offset =
      ring_space_.claim(window_.parcels_read() + window_.parcels(), size_in_ring(scratch_.parts()));
  if (!offset) return false;
  held.unlock();
  write_to_ring(ring_->data() + *offset, scratch_.parts());
  send_alone({}, nullptr, offset);
  return true;
}

// A copy lets the writer go on while the item travels. If the writer would only come back with the
// next, and the reader takes them as fast as they come, waiting for the transfer is quicker.
bool Outlet::may_lend() const {
  constexpr double least_rate = Window::copying_rate / 4;
  constexpr double fastest_copy = 10e9;
  std::size_t size = scratch_.total_size();
  // In a pipeline, another rank's error would end the wait while MPI still reads the arrays.
  if (window_.role() != Role::standalone || size <= most_size_to_slice) return false;
  if (platform::now() - borrowed_until_ >= static_cast<double>(size) / fastest_copy) return false;
  Hub::Lock held = hub_.lock();
  return hub_.has_thread() && !window_.is_far() && window_.reading_rate() >= least_rate;
}

void Outlet::send_borrowed() {
  auto size = static_cast<double>(scratch_.total_size());
  bool has_choice = may_lend();
  if ((has_choice && contest_.way() == 1) || !send_through_ring(true)) {
    has_choice ? send_on_loan() : send_copy();
  }
  double now = platform::now();
  if (has_choice) contest_.note((now - borrowed_until_) / size);
  borrowed_until_ = now;
}

void Outlet::send_on_loan() {
  auto loan = std::make_shared<char>();
  send_scratch(loan);
  hub_.wait_until([&] { return loan.use_count() == 1; });
}

void Outlet::send_copy() {
  std::shared_ptr<std::byte[]> copy =
      allocate_bytes(scratch_.total_size() - scratch_.body().size());
  std::vector<codec::Bytes> parts;
  for (std::byte* next = copy.get(); codec::Bytes part : scratch_.parts()) {
    parts.emplace_back(next, part.size());
    next = std::ranges::copy(part, next).out;
  }
  send_alone(parts, std::move(copy));
}

}  // namespace granule::channel
