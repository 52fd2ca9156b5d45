#pragma once

// Real Boost archives, for messages that hold pointers: only Boost can track shared objects and
// construct exported classes.

#include <boost/archive/detail/common_iarchive.hpp>
#include <boost/archive/detail/common_oarchive.hpp>
#include <boost/archive/detail/register_archive.hpp>
#include <boost/serialization/shared_ptr.hpp>
#include <boost/serialization/unique_ptr.hpp>
#include <boost/serialization/weak_ptr.hpp>
#include <granule/core/codec/load.hpp>

namespace granule::codec::detail {

// A standard type goes through Boost's tracking only inside a user's `serialize`, where a pointer
// may refer to it. Outside, it may be a view on one side and a container on the other.
template <class T>
concept Trackable = !Standard<T> || (std::is_class_v<T> && !View<T>);

template <class T>
concept BoxedClass = Box<T> && !Standard<std::remove_cv_t<typename T::element_type>>;

class BoostSaver : public boost::archive::detail::common_oarchive<BoostSaver> {
 public:
  static constexpr bool is_tidy = true;

  explicit BoostSaver(Writer& writer)
      : common_oarchive(boost::archive::no_header), writer_(writer) {}

  Writer& writer() { return writer_; }

  template <class T>
  void save_value(const T& value, bool /*lasting*/) {
    save_override(value);
  }

  template <class T>
  void save_override(const T& value) {
    if constexpr (Standard<T> && !BoxedClass<T>) {
      if (depth_ == 0 || !Trackable<T>) return save_standard(*this, value, false);
    }
    if constexpr (Trackable<T>) {
      ++depth_;
      common_oarchive::save_override(value);
      --depth_;
    }
  }
  void save_override(const boost::archive::class_name_type& name);
  void save_override(const boost::archive::class_id_optional_type& /*id*/) {}

  /// What Boost calls for a type that it deems primitive.
  template <class T>
  void save(const T& value) {
    if constexpr (Standard<T>) {
      save_standard(*this, value, false);
    } else {
      writer_.put(value);
    }
  }
  void save_binary(const void* data, std::size_t size) { writer_.write(data, size); }

  /// Boost prefers this to its own overloads, for the version's exact type.
  template <Standard T>
    requires(!BoxedClass<T>)
  friend void serialize(BoostSaver& archive, T& value,
                        const boost::serialization::version_type& /*unused*/) {
    save_standard(archive, value, false);
  }

 private:
  Writer& writer_;
  int depth_ = 0;
};

class BoostLoader : public boost::archive::detail::common_iarchive<BoostLoader> {
 public:
  explicit BoostLoader(Reader& reader)
      : common_iarchive(boost::archive::no_header), reader_(reader) {}

  Reader& reader() { return reader_; }

  template <class T>
  void load_value(T& value) {
    load_override(value);
  }

  template <class T>
  void load_override(T& value) {
    using Bare = std::remove_const_t<T>;
    if constexpr (Standard<Bare> && !BoxedClass<Bare>) {
      if (depth_ == 0 || !Trackable<Bare>) return load_standard(*this, const_cast<Bare&>(value));
    }
    if constexpr (Trackable<Bare>) {
      ++depth_;
      common_iarchive::load_override(value);
      --depth_;
    }
  }
  void load_override(boost::archive::class_name_type& name);
  void load_override(boost::archive::class_id_optional_type& /*id*/) {}

  template <class T>
  void load(T& value) {  // NOLINT(bugprone-virtual-near-miss): Boost fixes the name.
    if constexpr (Standard<T>) {
      load_standard(*this, value);
    } else {
      reader_.read(std::addressof(value), sizeof value);
    }
  }
  void load_binary(void* into, std::size_t size) { reader_.read(into, size); }

  template <Standard T>
    requires(!BoxedClass<T>)
  friend void serialize(BoostLoader& archive, T& value,
                        const boost::serialization::version_type& /*unused*/) {
    load_standard(archive, value);
  }

 private:
  Reader& reader_;
  int depth_ = 0;
};

}  // namespace granule::codec::detail

BOOST_SERIALIZATION_REGISTER_ARCHIVE(granule::codec::detail::BoostSaver)
BOOST_SERIALIZATION_REGISTER_ARCHIVE(granule::codec::detail::BoostLoader)
