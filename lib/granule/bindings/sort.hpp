#pragma once

#include <granule/bindings/status.hpp>
#include <limits>

namespace granule::bindings {

/// A comparator of either language, so that the two share their sorts.
struct Comparator {
  static Comparator in_c(granule_comparator compare, void* context) {
    return {compare, context, std::numeric_limits<int>::min()};
  }
  /// It ignores the context. Compilers differ on the bits of `.true.`, but all set the lowest.
  static Comparator in_fortran(granule_comparator less) { return {less, nullptr, 1}; }

  bool operator()(const void* a, const void* b) const {
    return (function(a, b, context) & bit_for_less) != 0;
  }

  granule_comparator function;
  void* context;
  int bit_for_less;
};

/// `granule_sort_records`, for either language. Collective.
int sort_records(MPI_Comm comm, void* records, std::size_t count, std::size_t size,
                 const Comparator& less);

}  // namespace granule::bindings
