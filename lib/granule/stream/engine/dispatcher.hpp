#pragma once

#include <granule/stream/engine/chain.hpp>
#include <granule/stream/engine/delivery.hpp>
#include <granule/stream/engine/fitness.hpp>

namespace granule::stream::engine {

/// Another rank's worker, for the maps after an anchor.
struct Helper {
  /// In the order in which they are asked.
  enum class Standing { starting_rank, spare, shared, behind };

  std::shared_ptr<Delivery> link;
  int rank;
  Standing standing;
};

/// The links by which a stretch of the stream leaves an anchor: the other side of an `Intake`.
struct Routes {
  std::shared_ptr<Delivery> onward;
  std::vector<Helper> helpers;

  void close(Farewell farewell) const;
};

/// An anchor's output. It numbers the items and hands them to workers that have room, for the maps
/// that follow. When none has, it runs those maps itself and delivers to the next anchor.
class Dispatcher final : public Consumer {
 public:
  /// `input` is the same anchor's. A source has none to count, so its tally counts what it writes.
  /// `fitness` has an entry for each rank, which may change between turns.
  Dispatcher(Task& task, const Collector* input, Chain& maps, std::span<const Fitness> fitness,
             int rank);

  /// Adds the links of the next stretch, which begins with the next run.
  void add(Routes routes);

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

  // These are for a task that does its own waiting and counting.
  /// Null if there is no room. It takes one item, and more in this turn while the run is open.
  Consumer* find_entrance();
  bool is_run_open() const { return route_ != nullptr && route_->is_open() && !is_alarmed(); }
  std::uint64_t position() const { return written_.get() + written_elsewhere_; }
  /// Says that the positions before this one were written on other ranks.
  void start_at(std::uint64_t position) { written_elsewhere_ = position - written_.get(); }

  Task& task() const { return task_; }
  Task* reader() const { return routes_.front().onward->reader(); }
  void close(Farewell farewell = Farewell::orderly);
  bool is_hung_up() const { return routes_.front().onward->is_hung_up(); }

 private:
  bool is_alarmed() const { return alarm_.load(std::memory_order_relaxed); }
  bool is_worth_sharing() const;
  bool is_worth_sending_back() const;
  bool is_available(const Helper& helper) const;
  Delivery* choose() const;
  void end_run();
  void take_newest_routes();
  /// Returns false if there is no room.
  bool open_run();
  void dispatch(void* item);

  Task& task_;
  const std::atomic<bool>& alarm_;
  const Collector* input_;
  Chain& maps_;
  std::span<const Fitness> fitness_;
  int rank_;
  /// The first are in use.
  std::vector<Routes> routes_;
  bool is_closed_ = false;

  Counter<std::uint64_t>& written_;
  std::uint64_t written_elsewhere_ = 0;
  /// The current run: where it leads, and where its items go in.
  Delivery* route_ = nullptr;
  Consumer* entrance_ = nullptr;
  channel::Outlet* shortcut_ = nullptr;
};

}  // namespace granule::stream::engine
