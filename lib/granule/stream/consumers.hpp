#pragma once

// The user's functions as consumers: one rank's copy of a map, a filter or a scan, and a sink's
// loop.

#include <granule/stream/folding.hpp>
#include <granule/stream/signature.hpp>

namespace granule::stream::detail {

template <class Function>
class Copy : public engine::Operator {
 public:
  Copy(Function& function, engine::Consumer& next, engine::Tally& tally)
      : Operator(next), function_(instance_of(function)), tally_(tally) {}

 protected:
  template <class Item>
  auto call(Item&& item) {
    engine::Tally::Call timed(tally_);
    return std::invoke(static_cast<Stateless<Function>&>(function_), std::forward<Item>(item));
  }
  engine::Tally& tally() const { return tally_; }

 private:
  Instance<Function> function_;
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
    if (!this->call(*static_cast<const T*>(item))) return this->next().skip();
    this->tally().written += 1;
    this->next().accept(item);
  }
};

template <class T, class State, class Function>
class ScanCopy final : public engine::Scanner {
 public:
  using Call = Accumulation<Stateless<Function>, State, T>;
  using Result = typename Call::Result;

  ScanCopy(Folding<State, Function>& scan, engine::Consumer& next) : Scanner(next), scan_(scan) {}

  void accept(void* item) override {
    if (!built_) [[unlikely]] {
      built_.emplace(scan_.function);
    }
    if constexpr (Call::changes_value) {
      Result result = Call::invoke(built_->function, *state_, *static_cast<T*>(item));
      next().accept(std::addressof(result));
    } else {
      Call::fold_in(built_->function, *state_, *static_cast<T*>(item));
      State result = *state_;
      next().accept(std::addressof(result));
    }
  }

  void start() override { state_.emplace(clone(scan_.initial)); }
  void send_state(channel::Outlet& outlet) override {
    outlet.put(std::move(*state_));
    state_.reset();
  }
  void receive_state(channel::Inlet& inlet) override { state_.emplace(inlet.get<State>()); }

 private:
  struct Built {
    explicit Built(Function& given) : function(instance_of(given)) {}
    Instance<Function> function;
  };

  Folding<State, Function>& scan_;
  std::optional<Built> built_;
  std::optional<State> state_;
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
