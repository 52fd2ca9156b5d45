#pragma once

// Finds out how a user's function wants to be called.

#include <functional>
#include <granule/core/per_rank.hpp>
#include <granule/stream/ports.hpp>

namespace granule::stream::detail {

using granule::detail::Instance;
using granule::detail::instance_of;

template <class Function>
using Callee = std::remove_reference_t<Instance<Function>>;

/// A map's function as it is called: const, unless each rank has built its own.
template <class Function>
using Stateless =
    std::conditional_t<std::is_reference_v<Instance<Function>>, const Function, Instance<Function>>;

/// An item is passed as an rvalue, unless the function asks for an lvalue.
template <class Function, class T>
using Argument = std::conditional_t<std::is_invocable_v<Function&, T&&>, T&&, T&>;

template <class Function, class T>
concept Takes = std::is_invocable_v<Function&, Argument<Function, T>>;

/// The items that a function reads through an `Input` and writes to an `Output`, or void.
template <class Signature>
struct PortsIn {
  using Read = void;
  using Written = void;
};
template <class Result, class T>
struct PortsIn<std::function<Result(Input<T>&)>> : PortsIn<void> {
  using Read = T;
};
template <class Result, class T>
struct PortsIn<std::function<Result(Output<T>&)>> : PortsIn<void> {
  using Written = T;
};
template <class Result, class T, class U>
struct PortsIn<std::function<Result(Input<T>&, Output<U>&)>> {
  using Read = T;
  using Written = U;
};

// Trying a call would instantiate a generic lambda's body, and an error there is fatal.
template <class Function>
struct Ports : PortsIn<void> {};
template <class Function>
  requires requires { std::function(std::declval<Function>()); }
struct Ports<Function> : PortsIn<decltype(std::function(std::declval<Function>()))> {};
template <class Function>
struct Ports<std::reference_wrapper<Function>> : Ports<std::decay_t<Function>> {};

template <class Function>
using ReadBy = typename Ports<Callee<Function>>::Read;
template <class Function>
using WrittenBy = typename Ports<Callee<Function>>::Written;

template <class Function>
concept ReturnsOptional = std::is_invocable_v<Function&> &&
                          codec::detail::is_a<std::invoke_result_t<Function&>, std::optional>;

}  // namespace granule::stream::detail
