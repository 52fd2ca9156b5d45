#pragma once

// Reaches the members of a struct that has no `serialize`.

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <granule/core/codec/plain.hpp>

namespace granule::codec::detail {

template <class T>
constexpr bool is_unnamed() {
  std::string_view signature = __PRETTY_FUNCTION__;
  return signature.find("anonymous struct") != std::string_view::npos ||
         signature.find("unnamed struct") != std::string_view::npos;
}

// Fills only what may rule out a structured binding, which the language offers no way to test.
template <class Whole>
struct Obstacle {
  template <class Member>
    requires(std::is_union_v<Member> || std::is_base_of_v<Member, Whole> || is_unnamed<Member>())
  operator Member() const {
    std::abort();
  }
};

template <class T, class... Filled>
constexpr bool can_be_bound() {
  if constexpr (sizeof...(Filled) == most_members || requires { T{Filled{}..., Obstacle<T>{}}; }) {
    return false;
  } else if constexpr (requires { T{Filled{}..., PlainMember<T>{}}; }) {
    return can_be_bound<T, Filled..., PlainMember<T>>();
  } else {
    return requires { T{Filled{}...}; } && !requires { T{Filled{}..., AnyMember{}}; };
  }
}

#define GRANULE_EMPTY_BRACES(z, index, data) \
  {                                          \
  }
#define GRANULE_VISIT_IF_IT_HAS(z, count, data)                                      \
  if constexpr (                                                                     \
      requires { T{BOOST_PP_ENUM(count, GRANULE_EMPTY_BRACES, )}; } &&               \
      !requires { T{BOOST_PP_ENUM(count, GRANULE_EMPTY_BRACES, ), AnyMember{}}; }) { \
    const auto& [BOOST_PP_ENUM_PARAMS(count, member)] = value;                       \
    return visit(BOOST_PP_ENUM_PARAMS(count, member));                               \
  }

/// Calls `visit(members...)`, if the plain `value` is a struct of up to 32 members that has no
/// constructor, base or union of its own.
template <class T, class Visit>
void visit_members([[maybe_unused]] const T& value, [[maybe_unused]] Visit visit) {
  if constexpr (std::is_aggregate_v<T> && std::is_class_v<T> &&
                !requires { std::tuple_size<T>::value; }) {
    if constexpr (can_be_bound<T>()) {
      BOOST_PP_REPEAT_FROM_TO(1, 33, GRANULE_VISIT_IF_IT_HAS, )
    }
  }
}

#undef GRANULE_VISIT_IF_IT_HAS
#undef GRANULE_EMPTY_BRACES

}  // namespace granule::codec::detail
