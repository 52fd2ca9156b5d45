#pragma once

// Archives that call a user's `serialize` with none of Boost's bookkeeping, near memcpy's speed.
// They are templates on the message's type, `Root`, so that meeting a pointer can hand the whole
// message to Boost, and so that only such messages pay for compiling Boost's machinery.

#include <boost/serialization/array_wrapper.hpp>
#include <boost/serialization/level.hpp>
#include <boost/serialization/nvp.hpp>
#include <functional>
#include <granule/core/codec/boost_archive.hpp>

namespace granule::codec::detail {

template <class T>
concept PointerLike = std::is_pointer_v<T> || (!Box<T> && requires { typename T::element_type; } &&
                                               !HasMemberSerialize<T> && !std::ranges::range<T>);

template <class T>
concept BoostPrimitive =
    boost::serialization::implementation_level<T>::value == boost::serialization::primitive_type;

template <class Archive, class T>
void call_serialize(Archive& archive, T& value) {
  static_assert(HasSerialize<T> || std::is_final_v<T>,
                "Granule cannot send this type, which is not plain data or holds an address. "
                "Give it a Boost.Serialization serialize().");
  boost::serialization::serialize_adl(archive, value, boost::serialization::version<T>::value);
}

template <class Root>
void save_with_boost(Writer& writer, const Root& root) {
  BoostSaver archive(writer);
  save_element(archive, root, false);
}

template <class Root>
void load_with_boost(Reader& reader, Root& root) {
  BoostLoader archive(reader);
  load_element(archive, root);
}

/// Set before `main` if a `Root` can hold pointers.
template <class Root>
inline void (*boost_loader)(Reader&, Root&) = nullptr;

template <class Root>
inline const bool has_boost_loader = (boost_loader<Root> = &load_with_boost<Root>) != nullptr;

/// The part of Boost's archive interface that means nothing without pointers.
struct LightArchive {
  template <class T>
  void register_type(const T* /*type*/ = nullptr) {}
  void reset_object_address(const void* /*now*/, const void* /*before*/) {}
  void delete_created_pointers() {}
  unsigned get_flags() const { return 0; }
  auto get_library_version() const { return boost::archive::BOOST_ARCHIVE_VERSION(); }
};

template <class Root, bool tidy>
class LightSaver : public LightArchive {
 public:
  using is_saving = boost::mpl::true_;
  using is_loading = boost::mpl::false_;
  using Fallback = void (*)(Writer&, const Root&);
  static constexpr bool is_tidy = tidy;

  explicit LightSaver(Writer& writer) : writer_(writer) {}

  Writer& writer() { return writer_; }
  /// What must write the message instead, if a pointer was met.
  Fallback fallback() const { return fallback_; }

  template <class T>
  LightSaver& operator<<(const T& value) {
    // What `save` writes may be a temporary; only a member lasts as long as its object.
    const auto* address = static_cast<const void*>(std::addressof(value));
    save_value(value, !std::less{}(address, lasting_begin_) && std::less{}(address, lasting_end_));
    return *this;
  }
  template <class T>
  LightSaver& operator<<(const boost::serialization::nvp<T>& named) {
    return *this << named.const_value();
  }
  template <class T>
  LightSaver& operator<<(const boost::serialization::array_wrapper<T>& array) {
    if constexpr (is_plain<T>) {
      save_binary(array.address(), array.count() * sizeof(T));
      tidy_up(*this, array.address(), array.count());
    } else {
      for (const T& element : std::span(array.address(), array.count())) *this << element;
    }
    return *this;
  }
  template <class T>
  LightSaver& operator&(const T& value) {
    return *this << value;
  }
  void save_binary(const void* data, std::size_t size) { writer_.write(data, size); }

  template <class T>
  void save_value(const T& value, bool lasting) {
    if constexpr (Standard<T>) {
      save_standard(*this, value, lasting);
    } else if constexpr (PointerLike<T>) {
      fallback_ = &save_with_boost<Root>;
    } else if constexpr (BoostPrimitive<T>) {
      writer_.put(value);
    } else {
      const void* outer_begin = std::exchange(lasting_begin_, std::addressof(value));
      const void* outer_end =
          std::exchange(lasting_end_, std::addressof(value) + (lasting ? 1 : 0));
      call_serialize(*this, const_cast<T&>(value));
      lasting_begin_ = outer_begin;
      lasting_end_ = outer_end;
    }
  }

 private:
  Writer& writer_;
  Fallback fallback_ = nullptr;
  const void* lasting_begin_ = nullptr;
  const void* lasting_end_ = nullptr;
};

template <class Root>
class LightLoader : public LightArchive {
 public:
  using is_saving = boost::mpl::false_;
  using is_loading = boost::mpl::true_;

  explicit LightLoader(Reader& reader) : reader_(reader) {}

  Reader& reader() { return reader_; }

  template <class T>
  LightLoader& operator>>(T&& value) {
    using Bare = std::remove_cvref_t<T>;
    if constexpr (is_a<Bare, boost::serialization::nvp>) {
      *this >> value.value();
    } else if constexpr (is_a<Bare, boost::serialization::array_wrapper>) {
      load_array(std::span(value.address(), value.count()));
    } else {
      load_value(const_cast<Bare&>(value));
    }
    return *this;
  }
  template <class T>
  LightLoader& operator&(T&& value) {
    return *this >> value;
  }
  void load_binary(void* into, std::size_t size) { reader_.read(into, size); }

  template <class T>
  void load_value(T& value) {
    if constexpr (Standard<T>) {
      load_standard(*this, value);
    } else if constexpr (PointerLike<T>) {
      // Never reached by a sound message: this branch is compiled so that the loader gets set.
      if (has_boost_loader<Root>) Reader::throw_mismatch();
    } else if constexpr (BoostPrimitive<T>) {
      reader_.read(std::addressof(value), sizeof value);
    } else {
      call_serialize(*this, value);
    }
  }

 private:
  template <class T>
  void load_array(std::span<T> array) {
    if constexpr (is_plain<T>) {
      load_binary(array.data(), array.size_bytes());
    } else {
      for (T& element : array) load_value(element);
    }
  }

  Reader& reader_;
};

}  // namespace granule::codec::detail
