#pragma once

#include <granule/core/codec.hpp>
#include <granule/core/memory.hpp>

namespace granule::mapping {

/// Puts results in order, however they come.
template <class Result>
class Collector {
 public:
  void expect(std::uint64_t count) {
    if constexpr (is_direct) {
      resize_uninitialized(slots_, count);
    } else {
      slots_.resize(count);
    }
  }

  void operator()(std::uint64_t index, Result&& result) {
    if (index >= slots_.size()) slots_.resize(index + 1);
    if constexpr (is_direct) {
      slots_[index] = std::move(result);
    } else {
      slots_[index].emplace(std::move(result));
    }
  }

  std::vector<Result> take() {
    if constexpr (is_direct) {
      return std::move(slots_);
    } else {
      std::vector<Result> results;
      results.reserve(slots_.size());
      for (auto& slot : slots_) results.push_back(std::move(*slot));
      return results;
    }
  }

 private:
  static constexpr bool is_direct =
      std::is_default_constructible_v<Result> && std::is_move_assignable_v<Result>;

  std::vector<std::conditional_t<is_direct, Result, std::optional<Result>>> slots_;
};

}  // namespace granule::mapping
