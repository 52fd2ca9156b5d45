#pragma once

// Reads the standard types, for either archive. Elements are loaded where they will stay whenever
// that is possible, since Boost may have to point to them.

#include <granule/core/codec/save.hpp>
#include <granule/core/memory.hpp>
#include <new>

namespace granule::codec::detail {

/// Reads a value that `save_element` wrote, into a new object.
template <class T, class Archive>
T load_new(Archive& archive);

/// Reads a value that `save_element` wrote, over an existing object.
template <class Archive, class T>
void load_element(Archive& archive, T& value) {
  if constexpr (NeedsConstructData<T>) {
    value = load_new<T>(archive);
  } else {
    archive.load_value(value);
  }
}

/// Reads a new element into its container. `emplace` adds one from its arguments and returns it.
template <class T, class Archive, class Emplace>
void load_emplaced(Archive& archive, Emplace emplace) {
  if constexpr (std::is_default_constructible_v<T>) {
    archive.load_value(const_cast<T&>(emplace()));
  } else {
    T loaded = load_new<T>(archive);
    archive.reset_object_address(std::addressof(emplace(std::move(loaded))),
                                 std::addressof(loaded));
  }
}

template <class Archive, class T>
void load_plain_range(Archive& archive, T& range) {
  Reader::Array array = archive.reader().open_array(sizeof(ElementOf<T>));
  if constexpr (View<T>) {
    if (array.count != range.size()) Reader::throw_wrong_length(array.count, range.size());
  } else if constexpr (is_a<T, std::vector>) {
    if (array.count > range.capacity()) range.clear();
    resize_uninitialized(range, array.count);
  } else {
    range.resize(array.count);
  }
  archive.reader().read_array(array, std::ranges::data(range));
}

template <class Archive, Associative T>
void load_elements(Archive& archive, T& container, std::size_t count) {
  container.clear();
  if constexpr (requires { container.reserve(count); }) container.reserve(count);
  for (; count > 0; --count) {
    auto key = load_new<typename T::key_type>(archive);
    const auto* loaded_at = static_cast<const void*>(std::addressof(key));
    if constexpr (requires { typename T::mapped_type; }) {
      load_emplaced<typename T::mapped_type>(archive, [&](auto&&... mapped) -> auto& {
        auto entry = container.emplace_hint(container.end(), std::piecewise_construct,
                                            std::forward_as_tuple(std::move(key)),
                                            std::forward_as_tuple(std::move(mapped)...));
        if constexpr (sizeof...(mapped) == 0)
          archive.reset_object_address(&entry->first, loaded_at);
        return entry->second;
      });
    } else {
      archive.reset_object_address(&*container.insert(container.end(), std::move(key)), loaded_at);
    }
  }
}

template <class Archive, class T>
void load_elements(Archive& archive, T& range, std::size_t count) {
  using Element = ElementOf<T>;
  if constexpr (View<T> || std::is_default_constructible_v<Element>) {
    if constexpr (View<T>) {
      auto room = static_cast<std::size_t>(std::ranges::distance(range));
      if (count != room) Reader::throw_wrong_length(count, room);
    } else {
      // An old element would keep whatever its `serialize` leaves out.
      if constexpr (!Standard<Element>) range.resize(0);
      range.resize(count);
    }
    for (auto&& element : range) {
      if constexpr (std::is_lvalue_reference_v<decltype(element)>) {
        load_element(archive, element);
      } else {
        element = load_new<Element>(archive);
      }
    }
  } else {
    range.clear();
    if constexpr (requires { range.reserve(count); }) range.reserve(count);
    auto append = [&](Element&& element) -> auto& {
      return range.emplace_back(std::move(element));
    };
    for (; count > 0; --count) load_emplaced<Element>(archive, append);
  }
}

template <class Archive, class T>
void load_range(Archive& archive, T& range) {
  if constexpr (PlainRange<T>) {
    load_plain_range(archive, range);
  } else if constexpr (is_plain<ElementOf<T>> && View<T>) {
    // A contiguous sender may have sent these apart.
    std::vector<ElementOf<T>> elements;
    load_range(archive, elements);
    auto room = static_cast<std::size_t>(std::ranges::distance(range));
    if (elements.size() != room) Reader::throw_wrong_length(elements.size(), room);
    auto next = elements.begin();
    for (auto&& element : range) element = *next++;
  } else {
    Reader& reader = archive.reader();
    auto count = reader.get<std::uint64_t>();
    std::size_t start = reader.remaining();
    if (count > start) Reader::throw_mismatch();
    load_elements(archive, range, count);
    if (std::size_t used = start - reader.remaining(); used < count) reader.take(count - used);
  }
}

template <class Archive, Optional T>
void load_optional(Archive& archive, T& optional) {
  using Value = std::remove_cvref_t<decltype(*optional)>;
  optional.reset();
  if (archive.reader().template get<std::uint8_t>() == 0) return;
  load_emplaced<Value>(archive, [&](auto&&... value) -> auto& {
    if constexpr (Box<T>) {
      return *(optional = std::make_unique<Value>(std::move(value)...));
    } else {
      return optional.emplace(std::move(value)...);
    }
  });
}

template <std::size_t index = 0, class Archive, Variant T>
void load_alternative(Archive& archive, T& variant, std::size_t wanted) {
  if constexpr (index == std::variant_size_v<T>) {
    Reader::throw_mismatch();
  } else if (index != wanted) {
    load_alternative<index + 1>(archive, variant, wanted);
  } else {
    load_emplaced<std::variant_alternative_t<index, T>>(archive, [&](auto&&... value) -> auto& {
      return variant.template emplace<index>(std::move(value)...);
    });
  }
}

template <class T, std::size_t size>
struct Tailed {
  [[no_unique_address]] T value;
  char tail[size];
};

/// The bytes at the end of a `T` in which a derived class may keep members of its own.
template <class T, std::size_t found = 0, std::size_t step = alignof(T)>
constexpr std::size_t shared_tail() {
  if constexpr (step == 0 || !std::is_class_v<T>) {
    return found;
  } else {
    constexpr bool fits = sizeof(Tailed<T, found + step>) == sizeof(T);
    return shared_tail<T, fits ? found + step : found, step / 2>();
  }
}

template <class Archive, Standard T>
void load_standard(Archive& archive, T& value) {
  if constexpr (is_plain<T>) {
    std::memcpy(static_cast<void*>(std::addressof(value)), archive.reader().take(sizeof value),
                sizeof value - shared_tail<T>());
  } else if constexpr (is_plain<Owned<T>>) {
    value = load_new<Owned<T>>(archive);
  } else if constexpr (FixedArray<T>) {
    for (auto& element : value) load_element(archive, element);
  } else if constexpr (Tuple<T>) {
    std::apply([&](auto&... members) { (load_element(archive, members), ...); }, value);
  } else if constexpr (Optional<T>) {
    load_optional(archive, value);
  } else if constexpr (Variant<T>) {
    load_alternative(archive, value, archive.reader().template get<std::uint32_t>());
  } else if constexpr (Adaptor<T>) {
    archive.load_value(container_of(value));
  } else {
    load_range(archive, value);
  }
}

template <class T, class Archive>
T load_new(Archive& archive) {
  if constexpr (std::is_default_constructible_v<T>) {
    T value = T();
    archive.load_value(value);
    return value;
  } else if constexpr (Tuple<T> && !is_plain<T>) {
    return [&]<std::size_t... index>(std::index_sequence<index...>) {
      return T{load_new<std::remove_const_t<std::tuple_element_t<index, T>>>(archive)...};
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  } else {
    alignas(T) std::byte storage[sizeof(T)];
    if constexpr (!is_plain<T>) {
      boost::serialization::load_construct_data_adl(archive, reinterpret_cast<T*>(storage),
                                                    boost::serialization::version<T>::value);
    }
    auto destroy = [](T* object) { std::destroy_at(object); };
    std::unique_ptr<T, decltype(destroy)> value(std::launder(reinterpret_cast<T*>(storage)));
    archive.load_value(*value);
    return std::move(*value);
  }
}

/// Receives a whole message whose type has no default constructor.
template <class T>
struct Unmade {
  std::optional<T> value;
};

template <class Archive, class T>
void load_element(Archive& archive, Unmade<T>& unmade) {
  unmade.value.emplace(load_new<T>(archive));
}

}  // namespace granule::codec::detail
