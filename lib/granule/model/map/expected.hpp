#pragma once

#include <cstdint>
#include <granule/core/error.hpp>
#include <string_view>
#include <variant>

namespace granule {

/// A mapped function threw. `what()` is "item 17: " and the original message. On `rank()`,
/// `std::rethrow_if_nested` throws the original exception, if that ended the call.
class ItemError : public RemoteError {
 public:
  ItemError(std::uint64_t index, int rank, std::string_view message)
      : RemoteError(rank, "item " + std::to_string(index) + ": " + std::string(message)),
        index_(index) {}

  /// The item's place in the input, from 0.
  std::uint64_t index() const { return index_; }
  /// The original message.
  std::string_view message() const {
    std::string_view text = what();
    return text.substr(text.find(':') + 2);
  }

 private:
  std::uint64_t index_;
};

/// An item's result, or the error that took its place.
template <class T>
class Expected {
 public:
  Expected(T result) : state_(std::in_place_index<0>, std::move(result)) {}
  Expected(ItemError failure) : state_(std::in_place_index<1>, std::move(failure)) {}

  /// Whether there is a result, and not an error.
  bool has_value() const { return state_.index() == 0; }
  explicit operator bool() const { return has_value(); }

  /// These throw the error, if there is one.
  const T& value() const {
    if (!has_value()) throw ItemError(error());
    return std::get<0>(state_);
  }
  T& value() {
    if (!has_value()) throw ItemError(error());
    return std::get<0>(state_);
  }
  const T& operator*() const { return value(); }
  T& operator*() { return value(); }
  const T* operator->() const { return std::addressof(value()); }
  T* operator->() { return std::addressof(value()); }

  /// The result, or `otherwise` if there is an error.
  T value_or(T otherwise) const { return has_value() ? value() : std::move(otherwise); }
  /// The error. There must be one.
  const ItemError& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, ItemError> state_;
};

}  // namespace granule
