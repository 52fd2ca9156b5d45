#pragma once

// The standard library's types, told apart by shape, so that not all their headers are needed.

#include <array>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

namespace granule::codec {
namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t size>
inline constexpr bool is_std_array<std::array<T, size>> = true;

// A user's class may look like a vector, or derive from one, and yet hold more.
template <class T>
constexpr bool named_in_std() {
  std::string_view signature = __PRETTY_FUNCTION__;
  return signature.substr(signature.find("T = ")).starts_with("T = std::");
}

template <class T>
concept InStd = std::is_class_v<T> && named_in_std<T>();

template <class T>
using ElementOf = std::remove_cv_t<std::ranges::range_value_t<T>>;

template <class T>
concept Tuple = is_a<T, std::tuple> || is_a<T, std::pair>;
template <class T>
concept FixedArray = std::is_bounded_array_v<T> || is_std_array<T>;
template <class T>
concept View = std::ranges::view<T> && std::ranges::forward_range<const T> && InStd<T> &&
               !is_a<T, std::optional>;
template <class T>
concept Sequence = InStd<T> && requires(T& values) { values.resize(0); };
template <class T>
concept Associative = InStd<T> && requires { typename T::key_type; };
template <class T>
concept Adaptor = InStd<T> && requires(T& values) {
  typename T::container_type;
  values.pop();
};
/// A `unique_ptr` whose target needs no more than its static type.
template <class T>
concept Box =
    is_a<T, std::unique_ptr> && std::is_same_v<T, std::unique_ptr<typename T::element_type>> &&
    !std::is_polymorphic_v<typename T::element_type>;
template <class T>
concept Optional = is_a<T, std::optional> || Box<T>;
template <class T>
concept Variant = is_a<T, std::variant>;

template <class T>
struct Owning {
  using type = T;
};

}  // namespace detail

/// The type that receives a `T`: a vector for a span, a string for a string view, else `T` itself.
template <class T>
using Owned = typename detail::Owning<std::remove_cvref_t<T>>::type;

namespace detail {

template <View T>
struct Owning<T> {
  using type = std::vector<Owned<ElementOf<T>>>;
};
template <class Char>
struct Owning<std::basic_string_view<Char>> {
  using type = std::basic_string<Char>;
};
template <class T>
struct Owning<std::vector<T>> {
  using type = std::vector<Owned<T>>;
};
template <class T>
struct Owning<std::optional<T>> {
  using type = std::optional<Owned<T>>;
};
template <class First, class Second>
struct Owning<std::pair<First, Second>> {
  using type = std::pair<Owned<First>, Owned<Second>>;
};
template <class... Types>
struct Owning<std::tuple<Types...>> {
  using type = std::tuple<Owned<Types>...>;
};

}  // namespace detail
}  // namespace granule::codec
