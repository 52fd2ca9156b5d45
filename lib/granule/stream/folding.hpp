#pragma once

// Calls the function of a fold or a scan, which takes a value and an item.

#include <functional>
#include <granule/core/codec.hpp>

namespace granule::stream {

template <class Value, class Function>
struct Folding {
  Value initial;
  Function function;
};

namespace detail {

/// A copy of a value, even of a move-only one.
template <class Value>
Value clone(const Value& value) {
  codec::Writer writer;
  codec::encode(writer, value);
  codec::Reader reader(writer.body());
  return codec::decode<Value>(reader);
}

template <class Function, class Value, class T>
concept TakesValueAs =
    std::is_invocable_v<Function&, Value, T&&> || std::is_invocable_v<Function&, Value, T&>;

template <class Function, class Value, class T>
concept Accumulates = TakesValueAs<Function, Value&&, T> || TakesValueAs<Function, Value&, T>;

template <class Function, class... Parameters>
concept HasSignature = requires {
  static_cast<void (Function::*)(Parameters...) const>(&Function::operator());
} || requires { static_cast<void (Function::*)(Parameters...)>(&Function::operator()); };

/// Tells a parameter `auto` from `auto&&`. Trying a call would instantiate the function's body.
template <class Function, class Value, class T>
concept DeclaresValueAs =
    HasSignature<Function, Value, T&&> || HasSignature<Function, Value, T&> ||
    HasSignature<Function, Value, T> || HasSignature<Function, Value, const T&>;

template <class Function, class Value, class T>
concept LeavesValueAlone =
    DeclaresValueAs<Function, Value, T> ||
    (!DeclaresValueAs<Function, Value&&, T> && DeclaresValueAs<Function, const Value&, T>);

/// The value and the item are each passed as an rvalue, unless the function asks for an lvalue.
template <class Function, class Value, class T>
struct Accumulation {
  static constexpr bool changes_value = !TakesValueAs<Function, Value&&, T>;
  using Passed = std::conditional_t<changes_value, Value&, Value&&>;
  using Item = std::conditional_t<std::is_invocable_v<Function&, Passed, T&&>, T&&, T&>;
  using Result = std::decay_t<std::invoke_result_t<Function&, Passed, Item>>;

  static decltype(auto) invoke(Function& function, Value& value, T& item) {
    return std::invoke(function, static_cast<Passed>(value), static_cast<Item>(item));
  }

  static void fold_in(Function& function, Value& value, T& item) {
    if constexpr (std::is_void_v<Result>) {
      static_assert(!leaves_value_alone(),
                    "A fold must return its new value, or take the old one by reference.");
      invoke(function, value, item);
    } else {
      // The result may refer to `value` itself.
      Value next = invoke(function, value, item);
      value = std::move(next);
    }
  }

 private:
  static constexpr bool leaves_value_alone() {
    if constexpr (changes_value) {
      return false;
    } else if constexpr (requires(Function function) { std::function(std::move(function)); }) {
      return std::is_invocable_v<Function&, const Value&, Item>;
    } else {
      return LeavesValueAlone<Function, Value, T>;
    }
  }
};

}  // namespace detail
}  // namespace granule::stream
