#include <algorithm>
#include <granule/channel/window.hpp>
#include <granule/core/error.hpp>

namespace granule::channel {
namespace {

constexpr std::size_t letter_overhead = 256;  // Roughly what a parcel costs beside its items.
constexpr double fading = 0.75;
constexpr double least_service = 1e-10;  // For each position. A simulated reader may take no time.
constexpr double grain_time = 250e-6;
// What may wait at the reader, beside what is in flight.
constexpr double slack_time = 1e-3;
constexpr double slack_bytes = 768 << 10;
constexpr std::size_t cache_size = 2 << 20;
// Half a round trip absorbs jitter. MPI takes one more to hand over a message past the eager limit.
constexpr double trips_for_batches = 1.5;
constexpr double trips_for_large_items = 2.5;

}  // namespace

Window::Window(Role role, const ChannelOptions& options) : role_(role), options_(options) {
  if (options.buffers < 0 || options.buffers == 1) {
    throw Error("a channel needs at least 2 buffers, or 0 to let it choose");
  }
}

std::size_t Window::weight_of(std::size_t bytes) const {
  if (role_ != Role::standalone || bytes > batch_capacity / 2) return batch_capacity;
  return bytes + letter_overhead;
}

void Window::note_sent(double now, std::uint32_t span, std::size_t bytes) {
  unread_.push_back({now, span, bytes, role_ != Role::standalone || span_read_ > 0});
  span_ += span;
  bytes_ += bytes + letter_overhead;
  weight_ += weight_of(bytes);
}

void Window::note_credit(double now, const Credit& credit) {
  const Unread& last = unread_.at(credit.parcels - 1);
  if (last.awaited) round_trip_ = std::clamp(now - last.sent_at - credit.held, 0.0, round_trip_);
  recent_service_ = recent_service_ * fading + credit.service;
  recent_span_ *= fading;
  recent_bytes_ *= fading;
  parcels_read_ += credit.parcels;
  for (std::uint64_t left = credit.parcels; left > 0; --left, unread_.pop_front()) {
    const Unread& parcel = unread_.front();
    span_ -= parcel.span;
    bytes_ -= parcel.bytes + letter_overhead;
    weight_ -= weight_of(parcel.bytes);
    span_read_ += parcel.span;
    recent_span_ += parcel.span;
    recent_bytes_ += static_cast<double>(parcel.bytes + letter_overhead);
  }
  recent_service_ = std::max(recent_service_, recent_span_ * least_service);
}

std::size_t Window::least_buffers() const {
  // Parcels from other workers overtake each other, and a stage's own pace varies.
  if (role_ == Role::to_stage) return 8;
  // A third lasts while the writer is busy with an item of its own.
  return role_ == Role::to_worker && span_read_ > 0 ? 3 : 2;
}

bool Window::has_room() const {
  auto is_under = [&](std::size_t buffers) { return weight_ < buffers * batch_capacity; };
  if (is_under(2)) return true;
  if (bytes_ >= options_.memory_limit) return false;
  if (options_.buffers > 0) return is_under(options_.buffers);
  // A reader that does little but copy gains nothing from a queue that has left the cache.
  if (bytes_ >= cache_size && reading_rate() >= copying_rate && !is_far()) return false;
  if (is_under(least_buffers())) return true;
  return span_read_ > 0 && static_cast<double>(span_) < span_to_keep_busy();
}

double Window::fullness() const {
  if (unread_.empty()) return 0;
  if (!has_room()) return 1;
  std::size_t buffers = options_.buffers > 0 ? options_.buffers : least_buffers();
  double of_buffers = static_cast<double>(weight_) / static_cast<double>(buffers * batch_capacity);
  if (options_.buffers > 0 || span_read_ == 0) return of_buffers;
  return std::min(of_buffers, static_cast<double>(span_) / span_to_keep_busy());
}

double Window::span_to_keep_busy() const {
  double rate = recent_span_ / recent_service_;
  bool large = unread_.back().bytes > batch_capacity;
  double in_flight = rate * round_trip() * (large ? trips_for_large_items : trips_for_batches);
  // A few cheap items say little about the next thousand.
  double slack = std::min(slack_time, slack_bytes / reading_rate());
  double waiting = std::min(rate * slack, static_cast<double>(span_read_));
  return in_flight + waiting + (in_flight >= 1 ? 2 : 0);
}

std::uint32_t Window::grain() const {
  if (role_ == Role::standalone) return largest_grain;
  if (span_read_ == 0) return 1;
  double span = std::min(grain_time * recent_span_ / recent_service_, double(span_read_));
  return static_cast<std::uint32_t>(std::clamp(span, 1.0, double{largest_grain}));
}

}  // namespace granule::channel
