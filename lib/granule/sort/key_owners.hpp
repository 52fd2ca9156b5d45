#pragma once

#include <optional>
#include <vector>

#include <granule/sort/local/ordering.hpp>

namespace granule {

/// Which rank owns which key, after `partition_sort`. It is the same on every rank, and using it
/// takes no communication.
template <class Key, class Compare = std::ranges::less>
class KeyOwners {
 public:
  /// Rank 0 owns every key.
  KeyOwners() = default;

  /// From what `first_keys` gives, and the order of the sort.
  KeyOwners(std::vector<std::optional<Key>> first_keys, Compare compare)
      : first_keys_(std::move(first_keys)), less_{std::move(compare), {}} {
    for (std::size_t rank = 0; rank < first_keys_.size(); ++rank) {
      if (first_keys_[rank]) holders_.push_back(static_cast<int>(rank));
    }
  }

  /// The rank that holds `key`. A key that none holds goes with the next smaller one, or with the
  /// first of all.
  int owner(const Key& key) const {
    if (holders_.empty()) return 0;
    return std::partition_point(holders_.begin() + 1, holders_.end(),
                                [&](int rank) { return !less_(key, *first_keys_[rank]); })[-1];
  }

  /// Each rank's first key, or nothing for a rank that was left empty.
  const std::vector<std::optional<Key>>& first_keys() const { return first_keys_; }

 private:
  std::vector<std::optional<Key>> first_keys_;
  std::vector<int> holders_;
  sorting::Ordering<Key, Compare, std::identity> less_{};
};

namespace sorting {

/// A copy of a key that refers to nothing in its element.
template <class Key>
auto detached(const Key& key) {
  if constexpr (std::same_as<Key, std::string_view>) {
    return std::string(key);
  } else if constexpr (std::is_array_v<Key>) {
    return std::to_array(key);
  } else {
    return key;
  }
}

template <class... Fields>
auto detached(const std::tuple<Fields...>& key) {
  return std::apply([](const auto&... fields) { return std::make_tuple(detached(fields)...); },
                    key);
}

template <class First, class Second>
auto detached(const std::pair<First, Second>& key) {
  return std::pair(detached(key.first), detached(key.second));
}

}  // namespace sorting
}  // namespace granule
