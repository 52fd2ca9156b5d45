#pragma once

#include <functional>
#include <granule/core/error.hpp>
#include <string>

namespace granule::plugin {

/// A stage could not be loaded, or threw. The message names it.
class StageError : public Error {
 public:
  using Error::Error;
};

/// Puts a stage's name on its exceptions.
struct Blame {
  std::string stage;
  /// If set, hears of each at once, before the other ranks have been waited for.
  std::function<void(const StageError&)> witness;

  /// Calls `action`, and turns its errors into `StageError`. Those of MPI and of other ranks, which
  /// reach a stage as it reads or writes, are not its fault and pass.
  template <class Action>
  decltype(auto) on(Action action) const {
    try {
      return action();
    } catch (...) {
      rethrow();
    }
  }

 private:
  [[noreturn]] void rethrow() const;
};

}  // namespace granule::plugin
