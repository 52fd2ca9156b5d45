#pragma once

#include <functional>
#include <variant>

namespace granule::detail {

/// Calls `function(before..., data)`, moving `data` into it if it can take it so. Returns a value
/// of its own, which is `std::monostate` if the function returns nothing.
template <class Function, class Data, class... Before>
auto hand_over(Function& function, Data& data, Before&... before) {
  using Argument =
      std::conditional_t<std::is_invocable_v<Function&, Before&..., Data>, Data&&, Data&>;
  static_assert(std::is_invocable_v<Function&, Before&..., Argument>,
                "A kernel is called as kernel(granule::Agent&, block), and join as join(results).");
  if constexpr (std::is_void_v<std::invoke_result_t<Function&, Before&..., Argument>>) {
    std::invoke(function, before..., static_cast<Argument>(data));
    return std::monostate{};
  } else {
    return std::invoke(function, before..., static_cast<Argument>(data));
  }
}

template <class Function, class Data, class... Before>
using ResultOf = decltype(hand_over(std::declval<Function&>(), std::declval<Data&>(),
                                    std::declval<Before&>()...));

}  // namespace granule::detail
