#pragma once

#include <granule/stream/engine/chain.hpp>
#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

/// An anchor's output. It numbers the items and hands them to workers that have room, for the maps
/// that follow. When none has, it runs those maps itself and delivers to the next anchor.
class Dispatcher final : public Consumer {
 public:
  /// The other ranks' workers, in the order in which they are asked.
  struct Workers {
    std::vector<Shipment> on_spare_ranks;
    std::vector<Shipment> on_later_anchors_ranks;
  };

  /// `input` is the same anchor's. A source has none to count, so its tally counts what it writes.
  Dispatcher(Task& task, const Collector* input, Chain maps, std::shared_ptr<Delivery> onward,
             Workers workers);

  /// The outlet that takes the next item with no more ado, or null if it needs `accept`. The item
  /// is counted as written.
  channel::Outlet* shortcut() {
    if (shortcut_ == nullptr || !shortcut_->is_open() || is_alarmed()) return nullptr;
    written_ += 1;
    return shortcut_;
  }
  /// Waits for room. Throws `Cancelled` if the item is not wanted.
  void accept(void* item) override;
  void skip() override {}

  Task& task() const { return task_; }
  void close();
  bool is_hung_up() const { return onward_->is_hung_up(); }

 private:
  bool is_alarmed() const { return alarm_.load(std::memory_order_relaxed); }
  bool is_worth_sharing() const;
  Delivery* choose();
  void dispatch(void* item);

  Task& task_;
  const std::atomic<bool>& alarm_;
  Chain maps_;
  std::shared_ptr<Delivery> onward_;
  Workers workers_;

  Counter<std::uint64_t> own_count_;
  Counter<std::uint64_t>& written_;
  /// The current run: where it leads, and where its items go in.
  Delivery* route_ = nullptr;
  Consumer* entrance_ = nullptr;
  channel::Outlet* shortcut_ = nullptr;
};

}  // namespace granule::stream::engine
