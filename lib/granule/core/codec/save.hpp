#pragma once

// Writes the standard types, for either archive. `lasting` says that a value outlives the message.

#include <boost/serialization/version.hpp>
#include <granule/core/codec/bytes.hpp>
#include <granule/core/codec/tidy.hpp>

namespace granule::codec::detail {

/// A class that can be made only by Boost's `load_construct_data`.
template <class T>
concept NeedsConstructData =
    std::is_class_v<T> && !Standard<T> && !std::is_default_constructible_v<T>;

template <Adaptor T>
auto& container_of(T& adaptor) {
  struct Access : T {
    using T::c;
  };
  return adaptor.*&Access::c;
}

/// If the archive is tidy, clears the unused bytes of the plain values that it has just written.
template <class Archive, class T>
void tidy_up([[maybe_unused]] Archive& archive, [[maybe_unused]] const T* values,
             [[maybe_unused]] std::size_t count) {
  if constexpr (Archive::is_tidy && !uses_every_byte<T>()) {
    auto* bytes = const_cast<std::byte*>(archive.writer().body().last(count * sizeof(T)).data());
    for (std::size_t index = 0; index < count; ++index) {
      detail::clear_unused(values[index], bytes + index * sizeof(T));
    }
  }
}

/// Writes a value that the receiver may have to construct.
template <class Archive, class T>
void save_element(Archive& archive, const T& value, bool lasting) {
  if constexpr (NeedsConstructData<T>) {
    boost::serialization::save_construct_data_adl(archive, std::addressof(value),
                                                  boost::serialization::version<T>::value);
  }
  archive.save_value(value, lasting);
}

template <class Archive, class T>
void save_range(Archive& archive, const T& range, bool lasting) {
  Writer& writer = archive.writer();
  auto count = static_cast<std::size_t>(std::ranges::distance(range));
  if constexpr (PlainRange<const T>) {
    // A vector<bool> may receive these, and has no array for a part to arrive in.
    lasting = lasting && !std::is_same_v<ElementOf<T>, bool> && !Archive::is_tidy;
    writer.write_array(std::ranges::data(range), count, sizeof(ElementOf<T>), lasting);
    tidy_up(archive, std::ranges::data(range), count);
  } else {
    writer.put(std::uint64_t{count});
    std::size_t start = writer.body().size();
    lasting = lasting && std::is_lvalue_reference_v<std::ranges::range_reference_t<const T>>;
    // NOLINTNEXTLINE(performance-implicit-conversion-in-loop): a proxy must become its value.
    for (const std::ranges::range_value_t<T>& element : range) {
      if constexpr (requires { typename T::mapped_type; }) {
        save_element(archive, element.first, lasting);
        save_element(archive, element.second, lasting);
      } else {
        save_element(archive, element, lasting);
      }
    }
    // At least a byte for each element, so that a reader can check the count before it allocates.
    while (writer.body().size() - start < count) writer.put(std::byte{});
  }
}

template <class Archive, Standard T>
void save_standard(Archive& archive, const T& value, bool lasting) {
  auto save = [&](const auto& member) { save_element(archive, member, lasting); };
  if constexpr (is_plain<T>) {
    archive.writer().put(value);
    tidy_up(archive, std::addressof(value), 1);
  } else if constexpr (is_plain<Owned<T>>) {
    save_standard(archive, Owned<T>(value), false);  // A tuple of references, as one of values.
  } else if constexpr (FixedArray<T>) {
    for (const auto& element : value) save(element);
  } else if constexpr (Tuple<T>) {
    std::apply([&](const auto&... members) { (save(members), ...); }, value);
  } else if constexpr (Optional<T>) {
    archive.writer().put(static_cast<bool>(value));
    if (value) save(*value);
  } else if constexpr (Variant<T>) {
    archive.writer().put(static_cast<std::uint32_t>(value.index()));
    std::visit(save, value);
  } else if constexpr (Adaptor<T>) {
    save(container_of(const_cast<T&>(value)));
  } else {
    save_range(archive, value, lasting);
  }
}

}  // namespace granule::codec::detail
