#pragma once

#include <granule/channel/contest.hpp>
#include <granule/channel/hub.hpp>
#include <granule/channel/ring.hpp>
#include <granule/channel/shared_memory.hpp>
#include <granule/core/codec.hpp>

namespace granule::channel {

/// The writing end of a link. One thread at a time may use it.
///
/// Items are written in runs of consecutive positions: `open` a run when there is room, and `put`
/// while it `is_open`. A run's items share a batch, to which `put` appends without a lock. The
/// hub's thread sends whatever it finds there, and so ends the run.
class Outlet {
 public:
  /// Get one from a `Hub`.
  Outlet(Hub& hub, int peer, std::uint64_t link) : hub_(hub), peer_(peer), link_(link) {}

  /// Call it before the first run. `type` is the items' `codec::type_id`. The bytes that are
  /// sent are added to `odometer`, which must last until the hub has shut down.
  void set_up(std::uint32_t type, const Window& window,
              std::atomic<std::uint64_t>* odometer = nullptr);

  bool has_room() const { return has_room_; }
  /// See `Window::fullness`.
  double fullness() const;
  /// Parcels that have been sent and not yet read.
  std::size_t parcels() const { return parcels_; }
  /// How the reader closed the link, if it has. Later items are dropped.
  Farewell farewell() const { return heard_; }

  /// Ends the last run, and starts one at `position`.
  void open(std::uint64_t position);
  bool is_open() const { return is_open_.load(std::memory_order_relaxed); }
  /// The position after the last run's last.
  std::uint64_t position() const { return first_ + Fill::span(fill_); }

  /// Takes one position. An rvalue is kept while its large arrays travel from where they are.
  template <class Item>
  void put(Item&& item) {
    using T = std::remove_cvref_t<Item>;
    if constexpr (codec::is_plain<T> && sizeof(T) <= batch_capacity - full_batch) {
      append(std::addressof(item), sizeof item);
    } else {
      scratch_.restart(true);
      codec::encode(scratch_, item);
      codec::Bytes body = scratch_.body();
      if (scratch_.parts().empty() && body.size() <= batch_capacity - Fill::bytes(fill_)) {
        append(body.data(), body.size());
      } else {
        put_large<T>(std::forward<Item>(item));
      }
    }
  }
  /// Takes the positions of items that came in one parcel. They are the whole of their run.
  void put_encoded(std::uint32_t items, codec::Bytes body, codec::PartSource& parts);
  /// Takes one position, with no item.
  void skip() { advance(Fill::one_position); }

  /// Ends the run, and sends what is left of it.
  void flush();
  /// Sends what is left, and closes the link for good. Does not wait.
  void close(Farewell farewell = Farewell::orderly);
  /// Destroys the large items that have gone. `open` does so too.
  void free_sent_items();
  /// Whether MPI is done with all that was sent, as of the last poll.
  bool has_sent_all() const { return ticket_.use_count() == 1; }

 private:
  friend class Hub;

  /// How much a batch holds, in one word so that the hub's thread reads it whole.
  struct Fill {
    static constexpr std::uint64_t one_item = std::uint64_t{1} << 16;
    static constexpr std::uint64_t one_position = std::uint64_t{1} << 32;

    static std::size_t bytes(std::uint64_t fill) { return fill & 0xffff; }
    static std::uint32_t items(std::uint64_t fill) { return fill >> 16 & 0xffff; }
    static std::uint32_t span(std::uint64_t fill) { return fill >> 32; }
  };

  /// A run ends once its batch has this many bytes.
  static constexpr std::size_t full_batch = 56 << 10;
  /// An item with more large arrays than this is copied, since a letter must list them all.
  static constexpr std::size_t most_parts = 1024;

  void append(const void* data, std::size_t size) {
    std::uint64_t fill = fill_.load(std::memory_order_relaxed);
    std::memcpy(batch_.get() + Fill::bytes(fill), data, size);
    publish(fill + size + Fill::one_item + Fill::one_position);
  }
  void advance(std::uint64_t step) { publish(fill_.load(std::memory_order_relaxed) + step); }
  void publish(std::uint64_t fill) {
    fill_.store(fill, std::memory_order_release);
    if (Fill::bytes(fill) >= full_batch || Fill::span(fill) >= grain_) [[unlikely]] {
      flush();
    }
  }

  // These send the item in `scratch_` as a parcel of its own, and end the run: outlet_large.cpp.
  template <class T, class Item>
  void put_large(Item&& item) {
    bool is_sliced = is_better_sliced();
    if (scratch_.parts().size() > (is_sliced ? 0 : most_parts)) {
      scratch_.restart(false);
      codec::encode(scratch_, item);
    }
    if (is_sliced) return send_in_slices();
    if (scratch_.parts().empty()) return send_scratch(nullptr);
    if constexpr (std::is_same_v<Item, T>) {
      if (send_through_ring(false)) return;
      // Moving may change the address of an array, so the item is encoded again.
      auto kept = std::make_shared<const T>(std::forward<Item>(item));
      scratch_.restart(true);
      codec::encode(scratch_, *kept);
      lent_.push_back(kept);
      send_scratch(std::move(kept));
    } else {
      send_borrowed();
    }
  }
  bool is_better_sliced();
  void send_in_slices();
  /// `owner` keeps the large arrays alive.
  void send_scratch(std::shared_ptr<const void> owner);
  /// Returns false, and sends nothing, unless the ring is there and is the better way.
  bool send_through_ring(bool must_copy);
  /// For arrays that last only until it returns.
  void send_borrowed();
  bool may_lend() const;
  void send_on_loan();
  void send_copy();
  void send_alone(std::span<const codec::Bytes> parts, std::shared_ptr<const void> owner,
                  std::optional<std::size_t> in_ring = {});

  // These need the hub's lock.
  /// Ends the run with one more position. Returns that, or nothing if the link has closed.
  std::optional<std::uint64_t> take_last_position();
  void offer_ring();
  void send_batch();
  codec::Writer& start_parcel(Docket docket);
  void finish_parcel(std::uint32_t span, std::size_t bytes, std::shared_ptr<const void> owner);
  void hear_acceptance() { ring_space_ = RingSpace(ring_->address().size); }
  void send_leftovers();
  void hear_credit(const Credit& credit);
  void hear_hang_up(Farewell farewell);
  void say_farewell(Farewell farewell);
  void show_window();
  bool is_spent() const { return closed_by_writer_ && heard_ != Farewell::none; }

  Hub& hub_;
  int peer_;
  std::uint64_t link_;
  std::uint32_t type_ = 0;

  std::unique_ptr<std::byte[]> batch_;
  std::atomic<std::uint64_t> fill_ = 0;
  std::atomic<bool> is_open_ = false;
  std::uint32_t grain_ = 1;
  std::uint64_t first_ = 0;
  codec::Writer scratch_;
  double borrowed_until_ = 0;
  /// The ring against a loan. Which wins depends on whether the two cores share a cache.
  Contest contest_;
  /// Large items that are on their way. They are destroyed on the writer's thread.
  std::deque<std::shared_ptr<const void>> lent_;
  /// Every letter holds a copy until it has gone.
  std::shared_ptr<const void> ticket_ = std::make_shared<char>();

  // Guarded by the hub's lock.
  Window window_;
  std::atomic<std::uint64_t>* odometer_ = nullptr;
  bool has_offered_ring_ = false;
  std::unique_ptr<SharedMemory> ring_;
  /// Empty until the reader has accepted the ring.
  RingSpace ring_space_;
  std::uint64_t sent_fill_ = 0;
  double sent_at_ = 0;
  /// Whether items come so seldom that each should leave at once.
  bool is_sparse_ = true;
  bool said_farewell_ = false;
  bool closed_by_writer_ = false;

  std::atomic<bool> has_room_ = true;
  std::atomic<std::size_t> parcels_ = 0;
  std::atomic<Farewell> heard_ = Farewell::none;
};

}  // namespace granule::channel
