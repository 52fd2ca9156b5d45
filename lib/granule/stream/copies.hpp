#pragma once

// One rank's copy of a map or a filter.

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

}  // namespace granule::stream::detail
