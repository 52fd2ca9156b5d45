#pragma once

// Values with their types erased, so that sending, receiving and the collectives are compiled once,
// in the library. A caller's compiler sees only how its types are encoded and decoded.

#include <granule/core/codec.hpp>
#include <granule/core/function_ref.hpp>

namespace granule {

/// Writes a message.
struct Outbound {
  /// Refers to `value`.
  template <class T>
  static Outbound of(const T& value) {
    auto encode = [](const void* object, codec::Writer& writer) {
      codec::encode(writer, *static_cast<const T*>(object));
    };
    return {codec::type_id<T>(), {std::addressof(value), encode}};
  }

  std::uint32_t type;
  FunctionRef<void(codec::Writer&)> write;
};

/// Reads a message.
struct Inbound {
  /// Reads over `value`, which a receive from `nobody` leaves as it is.
  template <class T>
  static Inbound into(T& value) {
    auto decode = [](const void* object, codec::Reader& reader) {
      codec::decode(reader, *static_cast<T*>(const_cast<void*>(object)));
    };
    return {codec::type_id<T>(), {std::addressof(value), decode}, true};
  }

  /// Reads a new value into `slot`.
  template <class T>
  static Inbound anew(std::optional<T>& slot) {
    auto decode = [](const void* object, codec::Reader& reader) {
      static_cast<std::optional<T>*>(const_cast<void*>(object))->emplace(codec::decode<T>(reader));
    };
    return {codec::type_id<T>(), {&slot, decode}};
  }

  std::uint32_t type;
  FunctionRef<void(codec::Reader&)> read;
  bool may_be_skipped = false;
};

}  // namespace granule
