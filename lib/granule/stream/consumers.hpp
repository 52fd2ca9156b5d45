#pragma once

// The user's functions as consumers: one rank's copy of a map or a filter, and a sink's loop.

#include <granule/stream/signature.hpp>

namespace granule::stream::detail {

template <class Function>
class Copy : public engine::Consumer {
 public:
  Copy(Function& function, engine::Consumer& next, engine::Tally& tally)
      : function_(instance_of(function)), next_(next), tally_(tally) {}

  void skip() final { next_.skip(); }

 protected:
  template <class Item>
  auto call(Item&& item) {
    engine::Tally::Call timed(tally_);
    return std::invoke(static_cast<Stateless<Function>&>(function_), std::forward<Item>(item));
  }
  engine::Consumer& next() const { return next_; }

 private:
  Instance<Function> function_;
  engine::Consumer& next_;
  engine::Tally& tally_;
};

template <class T, class Function>
struct MapCopy final : Copy<Function> {
  using Copy<Function>::Copy;
  using Item = Argument<Stateless<Function>, T>;
  using Result = std::decay_t<std::invoke_result_t<Stateless<Function>&, Item>>;

  void accept(void* item) override {
    Result result = this->call(static_cast<Item>(*static_cast<T*>(item)));
    this->next().accept(std::addressof(result));
  }
};

template <class T, class Function>
struct FilterCopy final : Copy<Function> {
  using Copy<Function>::Copy;
  using Result = T;

  void accept(void* item) override {
    this->call(*static_cast<const T*>(item)) ? this->next().accept(item) : this->next().skip();
  }
};

/// Calls `use` with each item of a sink's input, as a `T&` that it may move from.
template <class T, class Use>
void for_each_item(engine::Collector& input, Use use) {
  struct Bypass final : engine::Consumer {
    explicit Bypass(Use& function) : use_item(function) {}
    void accept(void* item) override { use_item(*static_cast<T*>(item)); }
    void skip() override {}

    Use& use_item;
  } bypass(use);
  input.allow_bypass(bypass);
  while (input.next()) {
    T item = input.get<T>();
    use(item);
  }
}

}  // namespace granule::stream::detail
