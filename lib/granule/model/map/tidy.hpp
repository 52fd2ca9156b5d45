#pragma once

// A journal knows its items by their bytes, so equal items must have equal bytes in every run. This
// encodes as the codec does, but with zeros for padding and for the unused room in optionals.

#include <granule/core/codec.hpp>

namespace granule::mapping {

template <class T>
constexpr bool uses_every_byte() {
  if constexpr (codec::detail::FixedArray<T>) {
    return uses_every_byte<codec::detail::ElementOf<T>>();
  } else {
    return std::has_unique_object_representations_v<T> ||
           (std::is_floating_point_v<T> && sizeof(T) <= sizeof(double));
  }
}

template <class... Alternatives>
constexpr std::size_t largest_size(const std::variant<Alternatives...>& /*variant*/) {
  return std::max({sizeof(Alternatives)...});
}

/// `bytes` are a copy of a plain `value`.
template <class T>
void clear_unused(const T& value, std::byte* bytes) {
  using namespace codec::detail;
  [[maybe_unused]] auto clear_member = [&]<class Member>(const Member& member) {
    std::byte* place = bytes + (reinterpret_cast<const std::byte*>(std::addressof(member)) -
                                reinterpret_cast<const std::byte*>(std::addressof(value)));
    // An empty member of a tuple shares its place with another.
    if constexpr (!Tuple<T> || !std::is_empty_v<Member>) mapping::clear_unused(member, place);
    return place;
  };
  if constexpr (uses_every_byte<T>()) {
    return;
  } else if constexpr (FixedArray<T>) {
    for (const auto& element : value) clear_member(element);
  } else {
#if __has_builtin(__builtin_clear_padding)
    T copy(value);
    __builtin_clear_padding(&copy);
    std::memcpy(bytes, &copy, sizeof copy);
#endif
    if constexpr (Tuple<T>) {
      std::apply([&](const auto&... members) { (clear_member(members), ...); }, value);
    } else if constexpr (Optional<T>) {
      value ? clear_member(*value) : std::memset(bytes, 0, sizeof value);
    } else if constexpr (Variant<T>) {
      auto clear_choice = [&](const auto& choice) {
        std::memset(clear_member(choice) + sizeof choice, 0, largest_size(value) - sizeof choice);
      };
      std::visit(clear_choice, value);
    }
  }
}

/// For a writer that borrows nothing.
template <class Root>
class TidySaver : public codec::detail::LightSaver<Root> {
  using Base = codec::detail::LightSaver<Root>;

 public:
  using Base::Base;

  template <class T>
  TidySaver& operator<<(const T& value) {
    if constexpr (codec::detail::is_a<T, boost::serialization::nvp>) {
      *this << value.const_value();
    } else if constexpr (codec::detail::is_a<T, boost::serialization::array_wrapper>) {
      for (const auto& element : std::span(value.address(), value.count())) *this << element;
    } else {
      save_value(value, false);
    }
    return *this;
  }
  template <class T>
  TidySaver& operator&(const T& value) {
    return *this << value;
  }

  template <class T>
  void save_value(const T& value, bool lasting) {
    using namespace codec::detail;
    if constexpr (Standard<T>) {
      save_standard(*this, value, lasting);
      if constexpr (codec::is_plain<T>) {
        clear_last(std::span(std::addressof(value), 1));
      } else if constexpr (codec::PlainRange<const T>) {
        clear_last(std::span(std::ranges::data(value), std::ranges::size(value)));
      }
    } else if constexpr (PointerLike<T> || BoostPrimitive<T>) {
      Base::save_value(value, lasting);
    } else {
      call_serialize(*this, const_cast<T&>(value));
    }
  }

 private:
  /// `values` are the last that were written.
  template <class T>
  void clear_last(std::span<T> values) {
    if constexpr (!uses_every_byte<std::remove_const_t<T>>()) {
      auto* bytes = const_cast<std::byte*>(this->writer().body().last(values.size_bytes()).data());
      for (const T& value : values) {
        mapping::clear_unused(value, std::exchange(bytes, bytes + sizeof value));
      }
    }
  }
};

template <class T>
void encode_tidily(codec::Writer& writer, const T& value) {
  TidySaver<T> archive(writer);
  if constexpr (codec::detail::AlwaysLight<T>) {
    archive.save_value(value, false);
  } else {
    codec::Writer::Mark start = writer.mark();
    writer.put(codec::detail::Route::light);
    codec::detail::save_element(archive, value, false);
    if (archive.fallback() == nullptr) return;
    writer.rewind(start);
    codec::encode(writer, value);
  }
}

}  // namespace granule::mapping
