#pragma once

#include <granule/stream/engine/task.hpp>
#include <granule/stream/erased.hpp>

namespace granule::stream::engine {

using channel::Farewell;

/// The way from a task to the next one. Items take it in runs, as `channel::Outlet` describes.
class Delivery : public Consumer {
 public:
  /// Call it first.
  virtual void set_writer(Task& /*writer*/) {}
  virtual bool has_room() const = 0;
  /// From 0 to 1.
  virtual double fullness() const = 0;
  virtual void open(std::uint64_t position) = 0;
  virtual bool is_open() const = 0;
  virtual void flush() = 0;
  virtual void close(Farewell farewell) = 0;
  virtual bool is_hung_up() const = 0;
  /// Null if the items stay on this rank.
  virtual channel::Outlet* outlet() const { return nullptr; }
  /// Null if they leave it, or nothing reads them.
  virtual Task* reader() const { return nullptr; }
};

/// To another rank.
class Shipment final : public Delivery {
 public:
  Shipment(std::shared_ptr<channel::Outlet> outlet, const ItemType& type)
      : outlet_(std::move(outlet)), type_(type) {}

  void accept(void* item) override { type_.put(*outlet_, item); }
  void skip() override { outlet_->skip(); }
  bool has_room() const override { return outlet_->has_room(); }
  double fullness() const override { return outlet_->fullness(); }
  void open(std::uint64_t position) override { outlet_->open(position); }
  bool is_open() const override { return outlet_->is_open(); }
  void flush() override { outlet_->flush(); }
  void close(Farewell farewell) override { outlet_->close(farewell); }
  bool is_hung_up() const override { return outlet_->farewell() == Farewell::orderly; }
  channel::Outlet* outlet() const override { return outlet_.get(); }

 private:
  std::shared_ptr<channel::Outlet> outlet_;
  const ItemType& type_;
};

/// To a task on this rank. Items are moved, never encoded. One that has to wait here ends its run,
/// so that the reader has its turn before the writer can block on something else. A quick scan,
/// which never blocks, first adds all that it has at hand.
class Tray final : public Delivery {
 public:
  /// With `has_rivals`, other links lead to the same reader.
  Tray(const ItemType& type, bool has_rivals)
      : shelf_(type.make_shelf()), has_rivals_(has_rivals) {}

  void set_writer(Task& writer) override { writer_ = &writer; }
  void accept(void* item) override;
  void skip() override { accept(nullptr); }
  bool has_room() const override;
  double fullness() const override;
  void open(std::uint64_t position) override;
  bool is_open() const override { return run_left_ > 0; }
  void flush() override { run_left_ = 0; }
  void close(Farewell farewell) override;
  bool is_hung_up() const override { return collector_ == nullptr; }
  Task* reader() const override;

  /// Call it before the first turn of either task.
  void set_collector(Collector& collector) { collector_ = &collector; }
  std::size_t backlog() const { return entries_.size(); }
  bool is_next(std::uint64_t position) const {
    return !entries_.empty() && entries_.front().position == position;
  }
  /// How the writer closed the tray, if it has.
  Farewell farewell() const { return farewell_; }
  bool is_drained() const { return farewell_ != Farewell::none && entries_.empty(); }
  /// Takes the next position, and returns whether it has an item, which is then on the shelf.
  bool take();
  Shelf& shelf() { return *shelf_; }
  void hang_up();

 private:
  struct Entry {
    std::uint64_t position;
    bool has_item;
  };

  std::size_t capacity() const;
  bool writer_takes_under(double seconds) const;

  /// Each is null once it has closed its end, since it may then cease to exist.
  Task* writer_ = nullptr;
  Collector* collector_ = nullptr;
  std::unique_ptr<Shelf> shelf_;
  bool has_rivals_;
  std::deque<Entry> entries_;
  std::uint64_t position_ = 0;
  std::uint64_t added_ = 0;
  /// The seconds that the writer had run before it first came here.
  double writers_past_ = 0;
  /// How many more positions the run may have.
  int run_left_ = 0;
  bool may_pile_up_ = false;
  Farewell farewell_ = Farewell::none;
};

}  // namespace granule::stream::engine
