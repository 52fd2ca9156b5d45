#pragma once

// Joins stages with `|`, checks that they fit, and erases their types for the engine.

#include <granule/stream/consumers.hpp>
#include <granule/stream/folding.hpp>
#include <granule/stream/run.hpp>
#include <granule/stream/stages.hpp>

namespace granule::stream {

/// Stages from a source to a sink. Every rank must build the same.
class Pipeline {
 public:
  explicit Pipeline(std::vector<engine::Stage> stages) : stages_(std::move(stages)) {}

  /// Collective. Returns when the sink has returned and all other stages have ended, with the same
  /// report on every rank. If any stage throws, every rank does.
  StreamReport run(MPI_Comm comm, const RunOptions& options = {}) const {
    return engine::run(comm, stages_, options);
  }

  /// As the engine sees them.
  const std::vector<engine::Stage>& stages() const { return stages_; }

 private:
  std::vector<engine::Stage> stages_;
};

/// What a pipeline that ends in a `fold` returns, on every rank.
template <class Value>
struct Folded {
  Value value;
  StreamReport report;
};

/// A pipeline that ends in a `fold`.
template <class Value>
class FoldPipeline {
 public:
  /// The last stage leaves its value in `result`.
  FoldPipeline(std::vector<engine::Stage> stages, std::shared_ptr<std::optional<Value>> result)
      : stages_(std::move(stages)), result_(std::move(result)) {}

  /// Collective, like `Pipeline::run`. Each run starts from the fold's initial value.
  Folded<Value> run(MPI_Comm comm, const RunOptions& options = {}) const {
    StreamReport report = engine::run(comm, stages_, options, [&](Group& group, int sink_rank) {
      group.broadcast(*result_, sink_rank);
    });
    return {*std::exchange(*result_, std::nullopt), std::move(report)};
  }

 private:
  std::vector<engine::Stage> stages_;
  std::shared_ptr<std::optional<Value>> result_;
};

/// A source and any stages after it, the last of which writes `T`s. It still needs a sink.
template <class T>
struct Flow {
  static_assert(std::is_same_v<T, codec::Owned<T>>,
                "An item must own its data: write a vector or a string, not a view.");
  std::vector<engine::Stage> stages;
};

namespace detail {

/// Appends a stage that writes `T`s, or nothing if `T` is void. Returns the step's function.
template <class T, engine::Kind kind, class Function>
auto append(std::vector<engine::Stage>& stages, Step<kind, Function>&& step) {
  stages.push_back({kind, std::move(step.name), step.rank, step.starting_rank});
  if constexpr (!std::is_void_v<T>) stages.back().output = &engine::item_type<T>;
  return std::make_shared<Function>(std::move(step.function));
}

template <class Copy, engine::Kind kind, class Function>
auto append_copied(std::vector<engine::Stage> stages, Step<kind, Function>&& step) {
  auto function = append<typename Copy::Result>(stages, std::move(step));
  stages.back().make = [function](engine::Consumer& next, engine::Tally& tally) {
    return std::make_unique<Copy>(*function, next, tally);
  };
  return Flow<typename Copy::Result>{std::move(stages)};
}

template <class T, class Function>
Flow<T> start_flow(Step<engine::Kind::source, Function>&& step) {
  Flow<T> flow;
  auto function = append<T>(flow.stages, std::move(step));
  flow.stages.back().run = [function](engine::Collector* /*input*/, engine::Dispatcher* output) {
    auto&& source = instance_of(*function);
    Output<T> out(*output);
    if constexpr (std::is_void_v<WrittenBy<Function>>) {
      while (auto item = std::invoke(source)) out.write(std::move(*item));
    } else {
      std::invoke(source, out);
    }
  };
  return flow;
}

}  // namespace detail

/// `|` appends a stage, and a sink or a `fold` completes the pipeline. Not collective.
template <class Function, engine::Kind kind, class Next>
auto operator|(Step<engine::Kind::source, Function> source, Step<kind, Next> next) {
  using Callee = detail::Callee<Function>;
  if constexpr (!std::is_void_v<detail::WrittenBy<Function>>) {
    static_assert(std::is_void_v<detail::ReadBy<Function>>, "A source has no input.");
    return detail::start_flow<detail::WrittenBy<Function>>(std::move(source)) | std::move(next);
  } else if constexpr (detail::ReturnsOptional<Callee>) {
    using T = typename std::invoke_result_t<Callee&>::value_type;
    return detail::start_flow<T>(std::move(source)) | std::move(next);
  } else {
    static_assert(detail::ReturnsOptional<Callee>,
                  "A source must return a std::optional, or take a stream::Output<T>&.");
  }
}

template <class T, class Function>
auto operator|(Flow<T> flow, Step<engine::Kind::map, Function> map) {
  static_assert(detail::Takes<detail::Callee<Function>, T>,
                "This map cannot take the items that the stage before it writes.");
  static_assert(
      !detail::Takes<detail::Callee<Function>, T> || detail::Takes<detail::Stateless<Function>, T>,
      "A map runs on many ranks, so it must be callable as const. Keep state in a "
      "stream::stage, and scratch space in granule::per_rank.");
  if constexpr (detail::Takes<detail::Stateless<Function>, T>) {
    using Copy = detail::MapCopy<T, Function>;
    static_assert(!std::is_void_v<typename Copy::Result>, "A map must return the new item.");
    return detail::append_copied<Copy>(std::move(flow.stages), std::move(map));
  }
}

template <class T, class Function>
Flow<T> operator|(Flow<T> flow, Step<engine::Kind::filter, Function> filter) {
  constexpr bool fits = std::predicate<detail::Callee<Function>&, const T&>;
  static_assert(fits, "This filter cannot judge the items that the stage before it writes.");
  static_assert(!fits || std::predicate<detail::Stateless<Function>&, const T&>,
                "A filter runs on many ranks, so it must be callable as const. Keep state in a "
                "stream::stage, and scratch space in granule::per_rank.");
  using Copy = detail::FilterCopy<T, Function>;
  return detail::append_copied<Copy>(std::move(flow.stages), std::move(filter));
}

template <class T, class State, class Function>
auto operator|(Flow<T> flow, Step<engine::Kind::scan, Folding<State, Function>> scan) {
  constexpr bool fits = detail::Accumulates<detail::Callee<Function>, State, T>;
  constexpr bool is_stateless = detail::Accumulates<detail::Stateless<Function>, State, T>;
  static_assert(fits, "This scan cannot take its state and an item of the stage before it.");
  static_assert(!fits || is_stateless,
                "A scan moves with its state alone, so its function must be callable as const.");
  if constexpr (is_stateless) {
    using Copy = detail::ScanCopy<T, State, Function>;
    using Result = typename Copy::Result;
    static_assert(!std::is_void_v<Result>, "A scan must return the item to write.");
    static_assert(Copy::Call::changes_value || std::is_same_v<Result, State>,
                  "A scan must take its state by reference, or return a new state of that type.");
    auto given = detail::append<Result>(flow.stages, std::move(scan));
    flow.stages.back().make_scanner = [given](engine::Consumer& next, engine::Tally& /*tally*/) {
      return std::make_unique<Copy>(*given, next);
    };
    return Flow<Result>{std::move(flow.stages)};
  }
}

template <class T, class Function>
auto operator|(Flow<T> flow, Step<engine::Kind::stage, Function> stage) {
  using Read = detail::ReadBy<Function>;
  using Written = detail::WrittenBy<Function>;
  constexpr bool has_ports = !std::is_void_v<Read> && !std::is_void_v<Written>;
  static_assert(has_ports, "A stage must take a stream::Input<T>& and a stream::Output<U>&.");
  static_assert(!has_ports || std::is_same_v<Read, T>,
                "This stage's Input is not of the items that the stage before it writes.");
  if constexpr (has_ports) {
    auto function = detail::append<Written>(flow.stages, std::move(stage));
    flow.stages.back().run = [function](engine::Collector* input, engine::Dispatcher* output) {
      auto&& body = detail::instance_of(*function);
      Input<Read> in(*input);
      Output<Written> out(*output);
      std::invoke(body, in, out);
    };
    return Flow<Written>{std::move(flow.stages)};
  }
}

template <class T, class Function>
Pipeline operator|(Flow<T> flow, Step<engine::Kind::sink, Function> sink) {
  using Callee = detail::Callee<Function>;
  auto function = detail::append<void>(flow.stages, std::move(sink));
  flow.stages.back().run = [function](engine::Collector* input, engine::Dispatcher* /*output*/) {
    auto&& body = detail::instance_of(*function);
    if constexpr (std::is_same_v<detail::ReadBy<Function>, T>) {
      Input<T> in(*input);
      std::invoke(body, in);
    } else if constexpr (detail::Takes<Callee, T>) {
      detail::for_each_item<T>(*input, [&](T& item) {
        std::invoke(body, static_cast<detail::Argument<Callee, T>>(item));
      });
    } else {
      static_assert(detail::Takes<Callee, T>,
                    "This sink cannot take the items that the stage before it writes.");
    }
  };
  return Pipeline(std::move(flow.stages));
}

template <class T, class Value, class Function>
FoldPipeline<Value> operator|(Flow<T> flow,
                              Step<engine::Kind::sink, Folding<Value, Function>> fold) {
  static_assert(detail::Accumulates<detail::Callee<Function>, Value, T>,
                "This fold cannot take its value and an item of the stage before it.");
  using Call = detail::Accumulation<detail::Callee<Function>, Value, T>;
  auto result = std::make_shared<std::optional<Value>>();
  auto folding = detail::append<void>(flow.stages, std::move(fold));
  flow.stages.back().run = [folding, result](engine::Collector* input, engine::Dispatcher*) {
    auto&& function = detail::instance_of(folding->function);
    Value value = detail::clone(folding->initial);
    detail::for_each_item<T>(*input, [&](T& item) { Call::fold_in(function, value, item); });
    result->emplace(std::move(value));
  };
  return {std::move(flow.stages), result};
}

}  // namespace granule::stream
