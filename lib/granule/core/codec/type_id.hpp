#pragma once

#include <cstdint>
#include <granule/core/codec/shapes.hpp>
#include <string>
#include <typeinfo>

namespace granule::codec {
namespace detail {

std::uint32_t register_type(const std::type_info& type);

// Set before `main`, so that a rank can name a type that it has never sent or received.
template <class T>
inline const std::uint32_t registered_id = register_type(typeid(T));

}  // namespace detail

/// A number for `T` that is the same on every rank, and the same for a view and its container.
template <class T>
std::uint32_t type_id() {
  return detail::registered_id<Owned<T>>;
}

/// The name of the type with that number, for error messages.
std::string type_name(std::uint32_t id);

}  // namespace granule::codec
