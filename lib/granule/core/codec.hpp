#pragma once

#include <granule/core/codec/light_archive.hpp>
#include <granule/core/codec/type_id.hpp>

/// Turns values into messages and back: plain data, the standard containers, and any type with a
/// Boost.Serialization `serialize`. Both ends must have the same architecture.
namespace granule::codec {
namespace detail {

/// Leads each message that might have needed Boost's archive.
enum class Route : std::uint8_t { light, boost };

template <class T>
concept AlwaysLight =
    is_plain<Owned<T>> || (Standard<T> && std::ranges::range<T> && is_plain<Owned<ElementOf<T>>>);

}  // namespace detail

/// Appends `value` to a message. A writer that borrows may keep referring to `value`'s arrays.
/// With `tidy`, equal values give equal bytes: what they do not use, such as padding, is zero.
template <class T, bool tidy = false>
void encode(Writer& writer, const T& value) {
  static_assert(!detail::holds_bare_pointer<T>(),
                "An address means nothing on another rank: send the value, or a std::span.");
  detail::LightSaver<T, tidy> archive(writer);
  if constexpr (detail::AlwaysLight<T>) {
    archive.save_value(value, true);
  } else {
    Writer::Mark start = writer.mark();
    writer.put(detail::Route::light);
    detail::save_element(archive, value, true);
    if (archive.fallback() == nullptr) return;
    writer.rewind(start);
    writer.put(detail::Route::boost);
    archive.fallback()(writer, value);
  }
}

/// Reads the next value of a message into `value`. A span must have the length that was sent.
template <class T>
void decode(Reader& reader, T& value) {
  static_assert(!detail::holds_bare_pointer<T>(), "An address cannot be received.");
  detail::LightLoader<T> archive(reader);
  if constexpr (detail::AlwaysLight<T>) {
    archive.load_value(value);
  } else if (reader.get<detail::Route>() == detail::Route::light) {
    detail::load_element(archive, value);
  } else if (detail::boost_loader<T> != nullptr) {
    detail::boost_loader<T>(reader, value);
  } else {
    Reader::throw_mismatch();
  }
}

/// Reads the next value of a message.
template <class T>
T decode(Reader& reader) {
  static_assert(std::is_same_v<T, Owned<T>>, "A view owns nothing: receive a vector or a string.");
  if constexpr (is_plain<T>) {
    detail::LightLoader<T> archive(reader);
    return detail::load_new<T>(archive);
  } else if constexpr (std::is_default_constructible_v<T>) {
    T value = T();
    decode(reader, value);
    return value;
  } else {
    detail::Unmade<T> unmade;
    decode(reader, unmade);
    return std::move(*unmade.value);
  }
}

/// Whether a `T` that this program decodes can hold pointers. Objects that they share stay shared
/// only within one message.
template <class T>
bool can_hold_pointers() {
  return detail::boost_loader<T> != nullptr;
}

}  // namespace granule::codec
