#pragma once

// Moves a run of items between host and agent. Plain items travel all at once and in place; others
// in chunks, so that one rank decodes while the other encodes, both in cache.

#include <granule/model/blocks.hpp>
#include <granule/model/phases.hpp>

namespace granule::detail {

/// What must be known of a parcel's items.
struct Cargo {
  std::uint32_t type;
  bool in_chunks;
};

/// Encodes `count` items from `first` on.
using WriteItems = FunctionRef<void(codec::Writer&, std::size_t first, std::size_t count)>;

/// Sends every other rank its block, all in turns. While they read, the host calls `meanwhile` with
/// the items that the first has been sent, and last of all with the size of the largest block.
void send_blocks(Crew& crew, const Blocks& blocks, Cargo cargo, WriteItems write,
                 FunctionRef<void(std::size_t)> meanwhile);

/// Sends `count` items, and calls `release(first, count)` for each chunk that has gone.
void send_chunks(Messenger& link, int to, Cargo cargo, std::size_t count, WriteItems write,
                 FunctionRef<void(std::size_t, std::size_t)> release);

/// Calls `expect` with the number of items, and `append` for each chunk, which returns its size.
Placement receive_chunks(Messenger& link, int from, std::uint32_t type,
                         FunctionRef<void(std::size_t)> expect,
                         FunctionRef<std::size_t(codec::Reader&)> append);

/// The capacity that a vector needs for a parcel of `count` items, and for `parcels` like it in
/// all.
std::size_t room_for(std::size_t size, std::size_t capacity, std::size_t count, int parcels);

/// Items whose vector can grow first, and be given their bytes afterwards.
template <class Item>
concept FilledInPlace =
    codec::is_plain<Item> && std::is_default_constructible_v<Item> && !std::is_same_v<Item, bool>;

template <class Item>
Cargo cargo_of() {
  std::uint32_t type = codec::type_id<std::vector<Item>>();
  if constexpr (codec::is_plain<Item>) {
    return {type, false};
  } else {
    // Objects that items share stay shared only within one message.
    return {type, !codec::can_hold_pointers<std::vector<Item>>()};
  }
}

template <class Items>
void write_items(codec::Writer& writer, Items& items, std::size_t first, std::size_t count) {
  using Item = std::ranges::range_value_t<Items>;
  if constexpr (codec::PlainRange<Items> && FilledInPlace<Item>) {
    writer.write_array(std::ranges::data(items) + first, count, sizeof(Item), true);
  } else {
    auto start = std::ranges::begin(items) + first;
    codec::encode(writer, std::ranges::subrange(start, start + count));
  }
}

/// Destroys each chunk's items while they are in cache, and the other rank is busy decoding them.
template <class Item>
void send_parcel(Messenger& link, int to, std::vector<Item> items) {
  auto write = [&](codec::Writer& writer, std::size_t first, std::size_t count) {
    write_items(writer, items, first, count);
  };
  auto release = [&]([[maybe_unused]] std::size_t first, [[maybe_unused]] std::size_t count) {
    if constexpr (!std::is_trivially_destructible_v<Item>) {
      // Allocating this also makes glibc sort out the last chunk's memory while that is in cache.
      auto start = std::move_iterator(items.begin() + first);
      std::vector<Item> spent(start, start + count);
    }
  };
  send_chunks(link, to, cargo_of<Item>(), items.size(), write, release);
}

/// Appends a parcel to `items`. If they must grow, it is by enough for `parcels_to_come` like it.
template <class Item>
Placement receive_parcel(Messenger& link, int from, std::vector<Item>& items,
                         int parcels_to_come = 1) {
  std::size_t room = 0;
  auto expect = [&](std::size_t count) {
    room = room_for(items.size(), items.capacity(), count, parcels_to_come);
  };
  auto append = [&](codec::Reader& reader) {
    std::size_t start = items.size();
    if constexpr (FilledInPlace<Item>) {
      codec::Reader::Array array = reader.open_array(sizeof(Item));
      reserve_large(items, room);
      resize_uninitialized(items, start + array.count);
      reader.read_array(array, items.data() + start);
    } else if (auto chunk = codec::decode<std::vector<Item>>(reader);
               start == 0 && chunk.size() == room) {
      items = std::move(chunk);
    } else {
      reserve_large(items, room);
      std::ranges::move(chunk, std::back_inserter(items));
    }
    return items.size() - start;
  };
  return receive_chunks(link, from, codec::type_id<std::vector<Item>>(), expect, append);
}

}  // namespace granule::detail
