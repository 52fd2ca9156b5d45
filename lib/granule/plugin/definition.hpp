#pragma once

// What a shared object hands to the program that loads it.

#include <granule/plugin/blame.hpp>
#include <granule/plugin/parameters.hpp>
#include <granule/stream/erased.hpp>

namespace granule::plugin {

/// The type of the items on one side of a stage. A source's input and a sink's output have none.
struct Items {
  /// The same whichever compiler built the stage.
  std::string name;
  /// Tells apart most types that two authors happen to call the same.
  std::size_t size = 0;
  const stream::engine::ItemType* type = nullptr;
};

/// One use of a stage. Each has its own parameters and state.
struct Definition {
  stream::engine::Kind kind;
  std::string description;
  /// Whether it may come last, although it is no sink.
  bool may_end = false;
  Items input;
  Items output;
  Parameters parameters;
  /// Calls the author's function, with the parameters as they are then. Call it at most once.
  std::function<stream::engine::Stage(const Blame&)> build;
};

/// The one symbol that a loader looks up, as `granule_stage`. Its layout never changes, so that any
/// release can read the version of any other.
struct Entry {
  const char* version;
  Definition (*define)();
};

}  // namespace granule::plugin
