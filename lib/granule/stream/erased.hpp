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

/// A scan's function on one rank. It holds the state while the scan is there.
class Scanner : public Consumer {
 public:
  /// Takes the initial state.
  virtual void start() = 0;
  /// Gives the state up.
  virtual void save(codec::Writer& writer) = 0;
  virtual void load(codec::Reader& reader) = 0;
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
  std::function<std::unique_ptr<Consumer>(Consumer& next, Tally& tally)> make;
  /// The same for a scan.
  std::function<std::unique_ptr<Scanner>(Consumer& next, Tally& tally)> make_scanner;

  /// Whether it runs as one copy, on one rank. Other stages run wherever there is time.
  bool is_anchor() const { return make == nullptr || rank.has_value(); }
};

}  // namespace granule::stream::engine
