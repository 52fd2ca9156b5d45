#pragma once

#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

/// An anchor's input. It takes items from whichever ranks ran the maps before it, in their order.
///
/// Each link carries rising positions, so the next is always at the front of one, and no amount of
/// disorder needs more memory than the links' windows allow.
class Collector {
 public:
  /// `tray` is null if no item can come from this rank.
  Collector(Task& task, const ItemType& type, std::vector<std::shared_ptr<channel::Inlet>> inlets,
            std::shared_ptr<Tray> tray);

  /// Waits for an item, and counts it as read. Returns false at the end of the stream.
  bool next() {
    bool is_at_hand = inlet_ != nullptr && inlet_->items_left() > 0;
    if ((!is_at_hand || alarm_.load(std::memory_order_relaxed)) && !advance()) return false;
    read_ += 1;
    return true;
  }
  /// The item that `next` has found.
  template <class T>
  T get() {
    if (inlet_ == nullptr) return static_cast<ShelfOf<T>&>(tray_->shelf()).pop();
    return task_.shielded([&] { return inlet_->get<T>(); });
  }
  void get_into(Consumer& consumer);

  /// Says that all the anchor does with an item is to give it to `consumer`, which never switches
  /// tasks. It must last as long as the anchor reads.
  void allow_bypass(Consumer& consumer) { bypass_ = &consumer; }
  /// Called by a writer on this rank. If the anchor waits for just that position, and allows it,
  /// the item is consumed on the writer's stack. `item` is null for a gap.
  bool take_at_once(std::uint64_t position, void* item) {
    bool is_awaited = task_.state() == Task::State::starved && position == position_;
    if (bypass_ == nullptr || !is_awaited || is_cut_) return false;
    ++position_;
    if (item != nullptr) {
      Tally::Call timed(task_.tally());
      bypass_->accept(item);
    }
    return true;
  }

  /// Makes this the end of the stream.
  void cut_short();
  /// Whether `cut_short` ended the stream before it was over.
  bool was_cut_short() const { return was_cut_short_; }
  void hang_up();
  /// About how many seconds the anchor will need for the items that have arrived.
  double backlog() const;
  /// When the first item was read, on the platform's clock.
  std::optional<double> first_item_at() const { return first_item_at_; }

 private:
  enum class Found { nothing, item, gap, end };

  bool advance();
  Found look();
  void release_parcel();
  bool is_drained() const;
  std::uint64_t positions_waiting() const;

  Task& task_;
  const std::atomic<bool>& alarm_;
  Counter<std::uint64_t>& read_;
  const ItemType& type_;
  std::vector<std::shared_ptr<channel::Inlet>> inlets_;
  std::shared_ptr<Tray> tray_;

  Consumer* bypass_ = nullptr;
  /// Where the current parcel is, or null if there is none.
  channel::Inlet* inlet_ = nullptr;
  double taken_at_ = 0;
  /// The first position after the current parcel.
  std::uint64_t position_ = 0;
  bool is_cut_ = false;
  bool was_cut_short_ = false;
  std::optional<double> first_item_at_;
};

}  // namespace granule::stream::engine
