#pragma once

#include <functional>
#include <granule/core/codec.hpp>

namespace granule::stream::detail {

/// A copy of a value, even of a move-only one.
template <class Value>
Value clone(const Value& value) {
  codec::Writer writer;
  codec::encode(writer, value);
  codec::Reader reader(writer.body());
  return codec::decode<Value>(reader);
}

template <class Function, class Value, class T>
void fold_in(Function& function, Value& value, T&& item) {
  constexpr bool takes_rvalue = std::is_invocable_v<Function&, Value, T>;
  using Passed = std::conditional_t<takes_rvalue, Value&&, Value&>;
  auto call = [&]() -> decltype(auto) {
    static_assert(std::is_invocable_v<Function&, Passed, T>,
                  "This fold cannot take its value and an item of the stage before it.");
    return std::invoke(function, static_cast<Passed>(value), std::forward<T>(item));
  };
  if constexpr (std::is_void_v<decltype(call())>) {
    static_assert(!takes_rvalue || !std::is_invocable_v<Function&, const Value&, T>,
                  "A fold must return its new value, or take the old one by reference.");
    call();
  } else {
    // The result may refer to `value` itself.
    Value next = call();
    value = std::move(next);
  }
}

}  // namespace granule::stream::detail
