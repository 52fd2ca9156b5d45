#pragma once

// The kinds of stage. Each takes an optional name, for the report, and a function or a
// `granule::per_rank` factory of one. A function keeps its state from one run to the next.

#include <granule/core/per_rank.hpp>
#include <granule/stream/erased.hpp>
#include <granule/stream/folding.hpp>

namespace granule::stream {

/// A stage that is yet to be joined to others with `|`.
template <engine::Kind kind, class Function>
struct Step {
  std::string name;
  Function function;
  std::optional<int> rank;
  std::optional<int> starting_rank;

  /// Pins the stage: it runs on this rank and no other.
  Step on(int home) && { return {std::move(name), std::move(function), home}; }
  Step on(int home) const& { return {name, function, home}; }
  /// Says where the stage begins. A map, a filter or a scan may still go elsewhere.
  Step starting_on(int home) && { return {std::move(name), std::move(function), {}, home}; }
  Step starting_on(int home) const& { return {name, function, {}, home}; }
};

/// Starts a pipeline. The function returns a `std::optional` of the next item, or takes an
/// `Output<T>&` and writes them all.
template <class Function>
Step<engine::Kind::source, Function> source(std::string name, Function function) {
  return {std::move(name), std::move(function)};
}

/// Replaces each item with the function's result. It may run on many ranks at once, so it must be
/// callable as const, unless it comes from `per_rank`.
template <class Function>
Step<engine::Kind::map, Function> map(std::string name, Function function) {
  return {std::move(name), std::move(function)};
}

/// Keeps the items for which the function returns true. It runs as a `map` does.
template <class Function>
Step<engine::Kind::filter, Function> filter(std::string name, Function function) {
  return {std::move(name), std::move(function)};
}

/// Calls the function once, on one rank, with an `Input<T>&` and an `Output<U>&`. If it returns
/// before the end of its input, the stages before it stop.
template <class Function>
Step<engine::Kind::stage, Function> stage(std::string name, Function function) {
  return {std::move(name), std::move(function)};
}

/// Ends a pipeline. The function is called with each item, or once with an `Input<T>&`.
template <class Function>
Step<engine::Kind::sink, Function> sink(std::string name, Function function) {
  return {std::move(name), std::move(function)};
}

/// A step with a state, which moves to a better rank between two items. The function takes the
/// state by reference and an item, and returns the item to write; or it takes the state by value
/// and returns the new one, of which a copy is written. Each run starts from `initial`. All that
/// must last from item to item belongs in the state, so the function must be callable as const.
template <class State, class Function>
Step<engine::Kind::scan, Folding<State, Function>> scan(std::string name, State initial,
                                                        Function function) {
  return {std::move(name), {std::move(initial), std::move(function)}};
}

/// A sink whose value every rank gets. The function takes the value so far and an item, and returns
/// the new value; or it changes the value through a reference, and returns nothing.
template <class Value, class Function>
auto fold(std::string name, Value initial, Function function) {
  return sink(std::move(name), Folding<Value, Function>{std::move(initial), std::move(function)});
}

// The same, without a name.

auto source(auto function) { return stream::source({}, std::move(function)); }
auto map(auto function) { return stream::map({}, std::move(function)); }
auto filter(auto function) { return stream::filter({}, std::move(function)); }
auto stage(auto function) { return stream::stage({}, std::move(function)); }
auto sink(auto function) { return stream::sink({}, std::move(function)); }
auto scan(auto initial, auto function) {
  return stream::scan({}, std::move(initial), std::move(function));
}
auto fold(auto initial, auto function) {
  return stream::fold({}, std::move(initial), std::move(function));
}

}  // namespace granule::stream
