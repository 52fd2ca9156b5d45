#pragma once

// Applies a reduction to two values: element by element to ranges of numbers, else as a whole.

#include <functional>
#include <granule/core/codec/plain.hpp>

namespace granule::detail {

template <class T, class Operation>
constexpr bool combines_numbers() {
  if constexpr (std::is_arithmetic_v<T> || codec::detail::Complex<T>) {
    return std::is_invocable_r_v<T, Operation&, T, T>;
  } else if constexpr (std::ranges::sized_range<T> && !codec::detail::is_a<T, std::basic_string> &&
                       !codec::detail::Associative<T>) {
    return combines_numbers<std::ranges::range_value_t<T>, Operation>();
  } else {
    return false;
  }
}

/// One array of numbers, which `operation` combines element by element.
template <class T, class Operation>
concept NumberArray = codec::PlainRange<T> && !std::ranges::range<std::ranges::range_value_t<T>> &&
                      combines_numbers<T, Operation>();

[[noreturn]] void throw_unequal_lengths(std::size_t lower, std::size_t upper);

/// Sets `lower` to `operation(lower, upper)`. It may move from `upper`.
template <class T, class Operation>
void combine(T& lower, T& upper, Operation& operation) {
  if constexpr (std::ranges::range<T> && combines_numbers<T, Operation>()) {
    using Element = std::ranges::range_value_t<T>;
    if (std::size(lower) != std::size(upper)) {
      throw_unequal_lengths(std::size(lower), std::size(upper));
    }
    auto other = std::begin(upper);
    for (auto&& element : lower) {
      if constexpr (std::ranges::range<Element>) {
        combine(element, *other, operation);
      } else {
        element = static_cast<Element>(std::invoke(operation, Element(element), Element(*other)));
      }
      ++other;
    }
  } else if constexpr (std::is_invocable_v<Operation&, T, T>) {
    lower = static_cast<T>(std::invoke(operation, std::move(lower), std::move(upper)));
  } else {
    lower = static_cast<T>(std::invoke(operation, lower, upper));
  }
}

template <class T>
struct Copying {
  using type = codec::Owned<T>;
};
template <class T, std::size_t size>
struct Copying<T[size]> {
  using type = std::array<typename Copying<T>::type, size>;
};

/// What a function can return for a `T`: its `Owned` type, or a `std::array` for a C array.
template <class T>
using Copy = typename Copying<std::remove_cvref_t<T>>::type;

/// A value of its own, with the elements of a view or of a C array copied.
template <class T>
Copy<T> to_owned(T&& value) {
  if constexpr (std::is_array_v<std::remove_reference_t<T>>) {
    Copy<T> copy{};
    for (std::size_t index = 0; index < copy.size(); ++index) {
      copy[index] = detail::to_owned(value[index]);
    }
    return copy;
  } else if constexpr (std::is_constructible_v<Copy<T>, T>) {
    return Copy<T>(std::forward<T>(value));
  } else {
    return Copy<T>(std::ranges::begin(value), std::ranges::end(value));
  }
}

}  // namespace granule::detail
