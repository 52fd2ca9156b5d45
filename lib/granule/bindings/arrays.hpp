#pragma once

#include <granule/bindings/status.hpp>

namespace granule::bindings {

/// The items and results of a run or a map. Only the sizes mean anything outside the host.
struct Arrays {
  const std::byte* items;
  std::size_t count;
  std::size_t item_size;
  std::byte* results;
  std::size_t result_size;

  bool overlap() const {
    return std::less<const std::byte*>{}(items, results + count * result_size) &&
           std::less<const std::byte*>{}(results, items + count * item_size);
  }
};

/// Checks the arguments of a run or a map. If one is wrong, that call fails on every rank.
inline Arrays checked_arrays(MPI_Comm comm, const void* items, std::size_t count,
                             std::size_t item_size, void* results, std::size_t result_size,
                             bool has_callback) {
  const Arrays arrays{static_cast<const std::byte*>(items), count, item_size,
                      static_cast<std::byte*>(results), result_size};
  before_collective(comm, [&] {
    expect(has_callback, "the callback is null");
    expect(item_size > 0, "`item_size` is 0");
    expect_usable(comm);
    if (rank_in(comm) != 0) return;
    expect_array(items, count, item_size, "items");
    expect_array(results, count, result_size, "results");
    expect(result_size == 0 || !arrays.overlap() || (items == results && item_size == result_size),
           "`results` overlaps `items`, and is not the same array");
  });
  return arrays;
}

}  // namespace granule::bindings
