#pragma once

#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

/// The links by which a stretch of the stream comes to an anchor. When the anchor or the one before
/// it moves, the next stretch comes by new links.
struct Intake {
  std::vector<std::shared_ptr<channel::Inlet>> inlets;
  std::vector<std::shared_ptr<Tray>> trays;

  /// `none` while anything may still come, and then whether the stream is over or `continued`.
  Farewell ending() const;
  void hang_up() const;
};

/// An anchor's input. It takes items from whichever ranks ran the maps before it, in their order.
///
/// Each link carries rising positions, so the next is always at the front of one, and no amount of
/// disorder needs more memory than the links' windows allow.
class Collector {
 public:
  /// An `intermission` is the end of the last intake that has been added, but not of the stream.
  enum class Found { nothing, item, gap, intermission, end };

  Collector(Task& task, const ItemType& type);

  Task& task() const { return task_; }
  /// Adds the links of the next stretch.
  void add(Intake intake);

  /// Waits for an item, and counts it as read. Returns false at the end of the stream.
  bool next() {
    if ((!is_at_hand() || alarm_.load(std::memory_order_relaxed)) && !advance()) return false;
    read_ += 1;
    return true;
  }
  /// The item that `next` or `look` has found.
  template <class T>
  T get() {
    if (inlet_ == nullptr) {
      return static_cast<ShelfOf<T>&>(std::exchange(tray_, nullptr)->shelf()).pop();
    }
    return task_.shielded([&] { return inlet_->get<T>(); });
  }
  void get_into(Consumer& consumer);

  // These are for a task that does its own waiting and counting.
  bool is_at_hand() const { return inlet_ != nullptr && inlet_->items_left() > 0; }
  /// Gives the writer room, if the current parcel has been read. Returns whether it had.
  bool release_parcel();
  /// Call `release_parcel` first. It passes over a gap, but finds an item again until it is got.
  Found look();
  /// The first position after the current parcel.
  std::uint64_t position() const { return position_; }
  /// How many items `look` has taken in that are yet to be got.
  std::uint32_t items_at_hand() const;
  /// Says that the positions before this one were read on other ranks.
  void start_at(std::uint64_t position);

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
  /// The positions that have arrived and are yet to be taken.
  std::uint64_t positions_waiting() const;
  /// About how many seconds the anchor will need for them.
  double backlog() const;
  /// When the first item was read, on the platform's clock.
  std::optional<double> first_item_at() const { return first_item_at_; }

 private:
  bool advance();
  Found look_in(const Intake& intake);
  /// Drops the intakes that are spent. Returns `nothing` if more may come by the first.
  Found look_for_end();

  Task& task_;
  const std::atomic<bool>& alarm_;
  Counter<std::uint64_t>& read_;
  const ItemType& type_;
  std::deque<Intake> intakes_;

  Consumer* bypass_ = nullptr;
  /// Where the current parcel is, if there is one.
  channel::Inlet* inlet_ = nullptr;
  Tray* tray_ = nullptr;
  double taken_at_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t first_position_ = 0;
  double busy_before_ = 0;
  bool is_cut_ = false;
  bool was_cut_short_ = false;
  bool is_hung_up_ = false;
  std::optional<double> first_item_at_;
};

}  // namespace granule::stream::engine
