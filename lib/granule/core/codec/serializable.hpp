#pragma once

// Finds a type's Boost.Serialization `serialize`, wherever its author put it.

#include <boost/serialization/serialization.hpp>
#include <type_traits>

namespace granule::codec::detail {

struct SomeArchive {};

struct NamesSerialize {
  int serialize;
};

// A private member cannot be named, but it still makes the name ambiguous in a derived class.
template <class T>
struct WithSecondSerialize : T, NamesSerialize {};

template <class T>
concept HasHiddenSerialize = std::is_class_v<T> && !std::is_final_v<T> && !requires {
  &T::serialize;
} && !requires { &WithSecondSerialize<T>::serialize; };

template <class T>
concept HasMemberSerialize = requires(T& value, SomeArchive& archive) {
  value.serialize(archive, 0U);
} || HasHiddenSerialize<T>;

namespace rival {

// Ties with Boost's catch-all, so that a call compiles only if a better overload exists.
template <class Archive, class T>
void serialize(Archive&, T&, unsigned);

template <class T>
concept HasFreeSerialize =
    requires(T& value, SomeArchive& archive, const boost::serialization::version_type version) {
      serialize(archive, value, version);
    };

}  // namespace rival

template <class T>
concept HasSerialize = (std::is_class_v<T> || std::is_union_v<T>) &&
                       (HasMemberSerialize<T> || rival::HasFreeSerialize<T>);

}  // namespace granule::codec::detail
