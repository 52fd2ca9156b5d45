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

  /// Throws `Error` if they cannot be used.
  void check(MPI_Comm comm) const {
    expect(item_size > 0, "`item_size` is 0");
    expect_usable(comm);
    if (rank_in(comm) != 0) return;
    expect_array(items, count, item_size, "items");
    expect_array(results, count, result_size, "results");
    expect(result_size == 0 || !overlap() || (items == results && item_size == result_size),
           "`results` overlaps `items`, and is not the same array");
  }
};

}  // namespace granule::bindings
