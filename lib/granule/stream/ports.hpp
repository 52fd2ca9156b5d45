#pragma once

#include <granule/stream/engine/collector.hpp>
#include <granule/stream/engine/dispatcher.hpp>

// When a stage's work is no longer wanted, because another has failed or nothing reads its output,
// its next read or write unwinds it with an exception that is no `std::exception`. Let that pass.
// A stage must read and write on the thread that called it.

namespace granule::stream {

/// The items that a stage reads.
template <class T>
class Input {
 public:
  explicit Input(engine::Collector& collector) : collector_(collector) {}

  /// Waits for the next item. Returns nothing at the end of the stream, and never for an error.
  std::optional<T> read() {
    if (!collector_.next()) return std::nullopt;
    return collector_.get<T>();
  }

  /// Whether the stream ended because of `Control::stop`. Only a sink sees such an end.
  bool stopped() const { return collector_.was_cut_short(); }

 private:
  engine::Collector& collector_;
};

/// Where a stage writes its items.
template <class T>
class Output {
 public:
  explicit Output(engine::Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  /// Waits while the stages that follow have no room. Move a large item in, to spare a copy.
  void write(T&& item) {
    if (!take_shortcut(std::move(item))) dispatcher_.accept(std::addressof(item));
  }
  /// The same, with a copy.
  void write(const T& item) {
    if (take_shortcut(item)) return;
    T copy = item;
    dispatcher_.accept(std::addressof(copy));
  }

 private:
  /// Leaves the item alone if it returns false.
  template <class Item>
  bool take_shortcut(Item&& item) {
    channel::Outlet* outlet = dispatcher_.shortcut();
    if (outlet == nullptr) [[unlikely]] {
      return false;
    }
    dispatcher_.task().shielded([&] { outlet->put(std::forward<Item>(item)); });
    return true;
  }

  engine::Dispatcher& dispatcher_;
};

}  // namespace granule::stream
