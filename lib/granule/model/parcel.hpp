#pragma once

// Moves a run of items between host and agent. The first message says how many there are. Plain
// items then travel all at once and in place; others in chunks, so that one rank decodes while the
// other encodes, both in cache.

#include <granule/model/agent.hpp>

namespace granule::detail {

struct ParcelHeader {
  Placement placement;
  std::size_t count = 0;
};

template <std::random_access_iterator Iterator>
class ParcelSender {
  using Item = std::iter_value_t<Iterator>;

 public:
  ParcelSender(int to, const Iterator& first, std::size_t count, Placement placement = {})
      : to_(to), next_(first), left_(count), header_{placement, count} {}

  std::size_t posted() const { return header_.count - left_; }
  bool done() const { return started_ && left_ == 0; }

  /// Posts the next chunk, inside `link.overlap`.
  void post_next(Messenger& link) {
    const post::Volume& volume = link.mailbox().ledger().volume;
    std::uint64_t before = volume.bytes_sent;
    if (std::exchange(started_, true)) {
      link.post(to_, take(chunk_count_));
    } else {
      link.post(to_, std::pair(header_, take(first_count())));
    }
    if constexpr (codec::is_plain<Item>) {
      if (left_ > 0) link.post(to_, take(left_));
    } else {
      std::size_t fitting = chunk_count_ * chunk_bytes / (volume.bytes_sent - before);
      chunk_count_ = std::clamp<std::size_t>(fitting, 1, most_growth * chunk_count_);
    }
  }

 private:
  static constexpr std::size_t chunk_bytes = 48 << 10;
  static constexpr std::size_t most_growth = 16;

  std::size_t first_count() const {
    if constexpr (codec::is_plain<Item>)
      return left_ * sizeof(Item) < codec::least_part_size ? left_ : 0;
    // Objects that items share stay shared only within one message.
    return codec::can_hold_pointers<std::vector<Item>>() ? left_ : chunk_count_;
  }

  std::ranges::subrange<Iterator> take(std::size_t most) {
    std::size_t count = std::min(most, left_);
    left_ -= count;
    Iterator first = std::exchange(next_, next_ + count);
    return {first, next_};
  }

  int to_;
  Iterator next_;
  std::size_t left_;
  ParcelHeader header_;
  std::size_t chunk_count_ = 32;
  bool started_ = false;
};

/// Destroys each chunk's items while they are in cache, and the other rank is busy decoding them.
template <class Item>
void send_parcel(Messenger& link, int to, std::vector<Item> items) {
  for (ParcelSender sender(to, items.cbegin(), items.size()); !sender.done();) {
    auto first = std::move_iterator(items.begin() + sender.posted());
    link.overlap([&] { sender.post_next(link); });
    if constexpr (!std::is_trivially_destructible_v<Item>) {
      std::vector<Item> spent(first, std::move_iterator(items.begin() + sender.posted()));
    }
  }
}

/// Appends a parcel to `items`. If they must grow, it is by enough for `parcels_to_come` like it.
template <class Item>
Placement receive_parcel(Messenger& link, int from, std::vector<Item>& items,
                         int parcels_to_come = 1) {
  auto [header, chunk] = link.receive<std::pair<ParcelHeader, std::vector<Item>>>(from);
  std::size_t end = items.size() + header.count;
  if (items.empty() && chunk.size() == header.count && parcels_to_come == 1) {
    items = std::move(chunk);
    return header.placement;
  }
  if (end > items.capacity()) {
    // One large parcel among small ones must not reserve many times itself.
    std::size_t likely = std::min(header.count * (parcels_to_come - 1), 8 * end);
    reserve_large(items, std::max(end + likely, items.capacity() + items.capacity() / 2));
  }
  while (true) {
    std::ranges::move(chunk, std::back_inserter(items));
    if (items.size() == end) return header.placement;
    if constexpr (codec::PlainRange<std::vector<Item>> && std::is_default_constructible_v<Item>) {
      resize_uninitialized(items, end);
      link.receive_into(from, std::span(items).last(header.count));
      return header.placement;
    } else {
      chunk.clear();  // A `load` must not meet an item that has been moved from.
      link.receive_into(from, chunk);
    }
  }
}

}  // namespace granule::detail
