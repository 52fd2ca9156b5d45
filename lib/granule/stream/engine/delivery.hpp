#pragma once

#include <granule/stream/engine/task.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

/// The way from a task to the next one. Items take it in runs, as `channel::Outlet` describes.
class Delivery : public Consumer {
 public:
  virtual bool has_room() const = 0;
  virtual void open(std::uint64_t position) = 0;
  virtual bool is_open() const = 0;
  virtual void flush() = 0;
  virtual void close() = 0;
  virtual bool is_hung_up() const = 0;
  /// Null if the items stay on this rank.
  virtual channel::Outlet* outlet() const = 0;
};

/// To another rank.
class Shipment final : public Delivery {
 public:
  Shipment(std::shared_ptr<channel::Outlet> outlet, const ItemType& type,
           const channel::Window& window)
      : outlet_(std::move(outlet)), type_(type) {
    outlet_->set_up(type.id(), window);
  }

  void accept(void* item) override { type_.put(*outlet_, item); }
  void skip() override { outlet_->skip(); }
  bool has_room() const override { return outlet_->has_room(); }
  void open(std::uint64_t position) override { outlet_->open(position); }
  bool is_open() const override { return outlet_->is_open(); }
  void flush() override { outlet_->flush(); }
  void close() override { outlet_->close(); }
  bool is_hung_up() const override { return outlet_->farewell() == channel::Farewell::orderly; }
  channel::Outlet* outlet() const override { return outlet_.get(); }

 private:
  std::shared_ptr<channel::Outlet> outlet_;
  const ItemType& type_;
};

/// To a task on this rank. Items are moved, never encoded. One that has to wait here ends its run,
/// so that the reader has its turn before the writer can block on something else.
class Tray final : public Delivery {
 public:
  explicit Tray(const ItemType& type) : shelf_(type.make_shelf()) {}

  /// These must be set before the first turn.
  Task* writer = nullptr;
  Task* reader = nullptr;
  Collector* collector = nullptr;

  void accept(void* item) override;
  void skip() override { accept(nullptr); }
  bool has_room() const override;
  void open(std::uint64_t position) override;
  bool is_open() const override { return run_left_ > 0; }
  void flush() override { run_left_ = 0; }
  void close() override;
  bool is_hung_up() const override { return is_hung_up_; }
  channel::Outlet* outlet() const override { return nullptr; }

  std::size_t backlog() const { return entries_.size(); }
  bool is_next(std::uint64_t position) const {
    return !entries_.empty() && entries_.front().position == position;
  }
  bool is_drained() const { return is_closed_ && entries_.empty(); }
  /// Takes the next position, and returns whether it has an item, which is then on the shelf.
  bool take();
  Shelf& shelf() { return *shelf_; }
  void hang_up();

 private:
  struct Entry {
    std::uint64_t position;
    bool has_item;
  };

  bool writer_takes_under(double seconds) const;

  std::unique_ptr<Shelf> shelf_;
  std::deque<Entry> entries_;
  std::uint64_t position_ = 0;
  std::uint64_t added_ = 0;
  /// How many more positions may bypass the tray in this run.
  int run_left_ = 0;
  bool is_closed_ = false;
  bool is_hung_up_ = false;
};

}  // namespace granule::stream::engine
