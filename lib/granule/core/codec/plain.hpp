#pragma once

// Decides which types travel as their bytes, and keeps addresses out of them.

#include <bit>
#include <cstdlib>
#include <granule/core/codec/serializable.hpp>
#include <granule/core/codec/shapes.hpp>

namespace granule::codec {
namespace detail {

template <class T>
constexpr bool plain();

// The language forbids a constant bit_cast to any type that holds a pointer or a union.
template <class T>
concept WithoutPointerOrUnion = std::is_trivially_copyable_v<T> && requires {
  typename std::bool_constant<(
      static_cast<void>(std::bit_cast<T>(std::array<unsigned char, sizeof(T)>{})), true)>;
};

// These probes never run. Clang wants their bodies all the same, for a type of internal linkage.
struct AnyMember {
  template <class Member>
  operator Member() const {
    std::abort();
  }
};

template <class Whole>
struct PlainMember {
  template <class Member>
    requires(!std::is_same_v<Member, Whole> && plain<Member>())
  operator Member() const {
    std::abort();
  }
};

inline constexpr std::size_t most_members = 128;

// Whether plain values can fill all members of an aggregate. This is what admits unions.
template <class T, class... Filled>
constexpr bool has_only_plain_members() {
  if constexpr (requires { T{Filled{}...}; } && !requires { T{Filled{}..., AnyMember{}}; }) {
    return true;
  } else if constexpr (sizeof...(Filled) < most_members &&
                       requires { T{Filled{}..., PlainMember<T>{}}; }) {
    return has_only_plain_members<T, Filled..., PlainMember<T>>();
  } else {
    return false;
  }
}

// Neither of these fills an aggregate, so an initializer passes on to that one's members.
struct AnyLeaf {
  template <class Member>
    requires(!std::is_aggregate_v<Member>)
  operator Member() const {
    std::abort();
  }
};

struct AddressLeaf {
  template <class Member>
    requires(std::is_pointer_v<Member> || View<Member>)
  operator Member() const {
    std::abort();
  }
};

// GCC's bit_cast overlooks the pointers in a member array, so the members are walked as well.
template <class T, class... Filled>
constexpr bool has_address_member() {
  if constexpr (std::is_aggregate_v<T> && alignof(T) >= alignof(void*) &&
                sizeof...(Filled) < most_members) {
    if constexpr (requires { T{Filled{}..., AddressLeaf{}}; }) {
      return true;
    } else if constexpr (requires { T{Filled{}..., AnyLeaf{}}; }) {
      return has_address_member<T, Filled..., AnyLeaf>();
    }
  }
  return false;
}

// Weaker than trivially copyable, which a struct is not if it holds a std::pair.
template <class T>
concept CopiedAsBytes =
    (std::is_class_v<T> || std::is_union_v<T>) &&
    (std::is_trivially_copyable_v<T> || std::is_trivially_copy_constructible_v<T>);

// `__int128`, `_Float16` and vector registers, which the standard traits do not know.
template <class T>
concept ExtendedNumber = std::is_trivially_copyable_v<T> && !std::is_class_v<T> &&
                         !std::is_union_v<T> && !std::is_array_v<T> && !std::is_scalar_v<T>;

template <class T>
concept Complex = InStd<T> && requires(T number) { number.imag(); };

template <class T>
constexpr bool plain() {
  if constexpr (FixedArray<T>) {
    return plain<ElementOf<T>>();
  } else if constexpr (Tuple<T> || Variant<T> || is_a<T, std::optional>) {
    return []<template <class...> class Template, class... Members>(Template<Members...>*) {
      return (plain<std::remove_const_t<Members>>() && ...);
    }(static_cast<T*>(nullptr));
  } else if constexpr (!CopiedAsBytes<T> || View<T> || (!InStd<T> && HasSerialize<T>)) {
    return std::is_arithmetic_v<T> || std::is_enum_v<T> || ExtendedNumber<T>;
  } else if constexpr (Complex<T> || WithoutPointerOrUnion<T>) {
    return !has_address_member<T>();
  } else if constexpr (std::is_aggregate_v<T>) {
    return has_only_plain_members<T>();
  } else {
    // Only a literal class can be looked into. Any other is taken at its word.
    return std::is_trivially_copyable_v<T> &&
           (alignof(T) < alignof(void*) || !__is_literal_type(T));
  }
}

/// Whether the codec itself knows how to carry a `T`.
template <class T>
concept Standard = plain<T>() || FixedArray<T> || Tuple<T> || Optional<T> || Variant<T> ||
                   View<T> || Sequence<T> || Associative<T> || Adaptor<T>;

/// Whether a pointer lies in `T` that no `serialize` answers for.
template <class T>
constexpr bool holds_bare_pointer() {
  if constexpr (Tuple<T> || Variant<T> || is_a<T, std::optional>) {
    return []<template <class...> class Template, class... Members>(Template<Members...>*) {
      return (holds_bare_pointer<std::remove_cvref_t<Members>>() || ...);
    }(static_cast<T*>(nullptr));
  } else if constexpr (Box<T>) {
    return holds_bare_pointer<std::remove_cv_t<typename T::element_type>>();
  } else if constexpr (Adaptor<T>) {
    return holds_bare_pointer<typename T::container_type>();
  } else if constexpr (Standard<T> && std::ranges::range<T>) {
    return holds_bare_pointer<ElementOf<T>>();
  } else {
    return std::is_pointer_v<T> || std::is_member_pointer_v<T>;
  }
}

}  // namespace detail

/// Whether a `T` travels as its bytes: it holds no address and has no `serialize`.
template <class T>
inline constexpr bool is_plain = detail::plain<std::remove_cv_t<T>>();

/// A range whose elements can be copied all at once.
template <class T>
concept PlainRange = std::ranges::contiguous_range<T> && is_plain<std::ranges::range_value_t<T>>;

}  // namespace granule::codec
