#pragma once

#include <functional>
#include <type_traits>

namespace granule {

/// What `per_rank` returns.
template <class Factory>
struct PerRank {
  Factory factory;
};

/// Stands for the function that `factory()` returns. It is built anew in each run, only on the
/// ranks that call it, so it may hold what is costly to set up, or scratch space. It is never
/// moved.
template <class Factory>
PerRank<Factory> per_rank(Factory factory) {
  return {std::move(factory)};
}

namespace detail {

/// What to call for a `function` that the caller gave: itself, or what its factory makes.
template <class Function>
Function& instance_of(Function& function) {
  return function;  // NOLINT(bugprone-return-const-ref-from-parameter): callers pass lvalues.
}

template <class Factory>
auto instance_of(PerRank<Factory>& function) {
  return std::invoke(function.factory);
}

/// A reference, unless `Function` is a `PerRank`.
template <class Function>
using Instance = decltype(instance_of(std::declval<Function&>()));

}  // namespace detail
}  // namespace granule
