#pragma once

// A journal knows its items by their bytes, so equal values must have equal bytes in every run.
// This puts zeros in the padding of plain values, and in the unused room of optionals and variants.

#include <algorithm>
#include <cstring>
#include <granule/core/codec/members.hpp>
#include <limits>

namespace granule::codec::detail {

template <class T>
constexpr bool uses_every_byte() {
  if constexpr (FixedArray<T>) {
    return uses_every_byte<ElementOf<T>>();
  } else {
    return std::has_unique_object_representations_v<T> ||
           (std::is_floating_point_v<T> && sizeof(T) <= sizeof(double));
  }
}

template <class Whole, class Member>
std::ptrdiff_t offset_in(const Whole& whole, const Member& member) {
  return reinterpret_cast<const std::byte*>(std::addressof(member)) -
         reinterpret_cast<const std::byte*>(std::addressof(whole));
}

#if __has_builtin(__builtin_clear_padding)
template <class T>
void clear_padding(const T& value, std::byte* bytes) {
  constexpr bool suits_stack = std::is_copy_constructible_v<T> && sizeof(T) <= 4096;
  // GCC takes a type that is not trivially copyable, such as a pair, only as a variable.
  if constexpr (suits_stack || !std::is_trivially_copyable_v<T>) {
    T copy(value);
    __builtin_clear_padding(&copy);
    std::memcpy(bytes, &copy, sizeof copy);
  } else {
    struct alignas(T) Room {
      std::byte bytes[sizeof(T)];
    };
    auto copy = std::make_unique_for_overwrite<Room>();
    std::memcpy(copy->bytes, bytes, sizeof value);
    __builtin_clear_padding(reinterpret_cast<std::remove_cv_t<T>*>(copy->bytes));
    std::memcpy(bytes, copy->bytes, sizeof value);
  }
}
#else
/// Sets the bytes of `mask` that hold any of `value`, which is not read.
template <class T>
void mark_used(const T& value, std::byte* mask);

// Clang's `__builtin_dump_struct` calls this as it would `printf`. It passes each field that is a
// number as it is, and any other by its address.
template <class T>
struct FieldMarker {
  using Text = const char*;

  template <class Field>
  void operator()(Text /*format*/, Text /*indent*/, Text /*type*/, Text /*name*/,
                  const Field& field) const {
    if constexpr (std::is_pointer_v<Field>) {
      detail::mark_used(*field, mask + offset_in(whole, *field));
    } else {
      detail::mark_used(field, mask + offset_in(whole, field));
    }
  }
  // A bit-field has no address.
  void operator()(Text /*format*/, Text /*indent*/, Text /*type*/, Text /*name*/,
                  std::size_t /*width*/, auto /*field*/) const {
    std::fill_n(mask, sizeof whole, ~std::byte{});
  }
  void operator()(Text /*format*/, Text /*indent*/ = {}, Text /*type*/ = {},
                  Text /*name*/ = {}) const {}

  const T& whole;
  std::byte* mask;
};

template <class T>
void mark_used(const T& value, std::byte* mask) {
  constexpr bool is_x87 =
      std::is_same_v<T, long double> && std::numeric_limits<long double>::digits == 64;
  if constexpr (FixedArray<T> && !uses_every_byte<T>()) {
    for (const auto& item : value) detail::mark_used(item, mask + offset_in(value, item));
  } else if constexpr ((std::is_class_v<T> || std::is_union_v<T>) && !uses_every_byte<T>()) {
    __builtin_dump_struct(std::addressof(value), FieldMarker<T>{value, mask});
  } else {
    std::fill_n(mask, is_x87 ? 10 : sizeof value, ~std::byte{});
  }
}

template <class T>
void clear_padding(const T& value, std::byte* bytes) {
  static const auto mask = [&] {
    std::vector<std::byte> used(sizeof value);
    detail::mark_used(value, used.data());
    return used;
  }();
  for (std::size_t index = 0; index < sizeof value; ++index) bytes[index] &= mask[index];
}
#endif

template <class... Alternatives>
constexpr std::size_t largest_size(const std::variant<Alternatives...>& /*variant*/) {
  return std::max({sizeof(Alternatives)...});
}

/// `bytes` are a copy of a plain `value`.
template <class T>
void clear_unused(const T& value, std::byte* bytes) {
  [[maybe_unused]] auto clear_members = [&]<class... Members>(const Members&... members) {
    [[maybe_unused]] auto clear = [&]<class Member>(const Member& member) {
      // What stands for a bit-field or a packed member is a copy, which lies elsewhere. An empty
      // member may share its place with another.
      auto offset = static_cast<std::size_t>(offset_in(value, member));
      if (offset < sizeof value && !std::is_empty_v<Member>) {
        detail::clear_unused(member, bytes + offset);
      }
    };
    (clear(members), ...);
  };
  [[maybe_unused]] auto keep_only = [&](const auto& choice, std::size_t room) {
    std::byte* place = bytes + offset_in(value, choice);
    detail::clear_unused(choice, place);
    std::memset(place + sizeof choice, 0, room - sizeof choice);
  };
  if constexpr (uses_every_byte<T>()) {
    return;
  } else if constexpr (FixedArray<T>) {
    for (const auto& item : value) detail::clear_unused(item, bytes + offset_in(value, item));
  } else {
    detail::clear_padding(value, bytes);
    if constexpr (Tuple<T>) {
      std::apply(clear_members, value);
    } else if constexpr (Optional<T>) {
      value ? keep_only(*value, sizeof *value) : void(std::memset(bytes, 0, sizeof value));
    } else if constexpr (Variant<T>) {
      std::visit([&](const auto& choice) { keep_only(choice, largest_size(value)); }, value);
    } else if constexpr (!WithoutPointerOrUnion<T>) {
      detail::visit_members(value, clear_members);
    }
  }
}

}  // namespace granule::codec::detail
