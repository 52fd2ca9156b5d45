#pragma once

// Stages as the engine sees them, with the types of their items erased. A `void*` points to an
// item that the callee may move from.

#include <deque>
#include <functional>
#include <granule/channel/inlet.hpp>
#include <granule/channel/outlet.hpp>

namespace granule::stream::engine {

class Collector;
class Dispatcher;
class Tally;

/// Takes a stream, one position at a time.
class Consumer {
 public:
  virtual ~Consumer() = default;
  virtual void accept(void* item) = 0;
  /// Takes a position whose item a filter has dropped.
  virtual void skip() = 0;
};

/// A queue of items between two stages on one rank.
class Shelf {
 public:
  virtual ~Shelf() = default;
  virtual void push(void* item) = 0;
  virtual void pop_into(Consumer& consumer) = 0;
};

template <class T>
class ShelfOf final : public Shelf {
 public:
  void push(void* item) override { items_.push_back(std::move(*static_cast<T*>(item))); }
  void pop_into(Consumer& consumer) override {
    T item = pop();
    consumer.accept(std::addressof(item));
  }
  T pop() {
    T item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

 private:
  std::deque<T> items_;
};

/// All that the engine does with items of one type.
struct ItemType {
  std::uint32_t (*id)();
  void (*put)(channel::Outlet& outlet, void* item);
  void (*get_into)(channel::Inlet& inlet, Consumer& consumer);
  std::unique_ptr<Shelf> (*make_shelf)();
};

template <class T>
inline constexpr ItemType item_type{
    &codec::type_id<T>,
    [](channel::Outlet& outlet, void* item) { outlet.put(std::move(*static_cast<T*>(item))); },
    [](channel::Inlet& inlet, Consumer& consumer) {
      T item = inlet.get<T>();
      consumer.accept(std::addressof(item));
    },
    []() -> std::unique_ptr<Shelf> { return std::make_unique<ShelfOf<T>>(); }};

/// A map's, a filter's or a scan's function on one rank.
class Operator : public Consumer {
 public:
  explicit Operator(Consumer& next) : next_(&next) {}

  void skip() final { next_->skip(); }
  void pass_results_to(Consumer& next) { next_ = &next; }

 protected:
  Consumer& next() const { return *next_; }

 private:
  Consumer* next_;
};

/// It holds the scan's state while the scan is on its rank.
class Scanner : public Operator {
 public:
  using Operator::Operator;

  /// Takes the initial state.
  virtual void start() = 0;
  /// Gives the state up, as one item.
  virtual void send_state(channel::Outlet& outlet) = 0;
  virtual void receive_state(channel::Inlet& inlet) = 0;
};

enum class Kind : std::uint8_t { source, map, filter, stage, sink, scan };

struct Stage {
  Kind kind;
  /// May be empty.
  std::string name;
  /// Set if the stage is pinned.
  std::optional<int> rank;
  /// Where it begins, if it is not pinned. Without either, the engine chooses.
  std::optional<int> starting_rank;
  /// Null for a sink.
  const ItemType* output = nullptr;
  /// For a source, a stage or a sink: its whole life. The side that it lacks is null.
  std::function<void(Collector* input, Dispatcher* output)> run;
  /// For a map or a filter: makes this rank's copy, which passes every position on to `next`.
  std::function<std::unique_ptr<Operator>(Consumer& next, Tally& tally)> make;
  /// The same for a scan.
  std::function<std::unique_ptr<Scanner>(Consumer& next, Tally& tally)> make_scanner;

  /// Whether it runs as one copy, on one rank. Other stages run wherever there is time.
  bool is_anchor() const { return make == nullptr || rank.has_value(); }
  /// Whether it is an anchor that may go to another rank.
  bool is_movable() const { return kind == Kind::scan && !rank; }
  /// Whether it is an anchor that may wait for something outside the pipeline, with items that it
  /// has written still on their way.
  bool may_block() const { return is_anchor() && kind != Kind::scan && kind != Kind::sink; }
};

}  // namespace granule::stream::engine
