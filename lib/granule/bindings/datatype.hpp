#pragma once

#include <granule/core/mpi.hpp>
#include <string>

namespace granule::bindings {

/// What a datatype holds. Unlike a handle, it means the same on every rank, and is the same for all
/// of MPI's names for one type.
struct Datatype {
  enum class Kind { other, integer, natural, real, complex, logical };

  /// Throws `Error` for MPI_DATATYPE_NULL.
  static Datatype of(MPI_Datatype handle);

  bool operator==(const Datatype&) const = default;
  /// Such as "reals of 4 bytes".
  std::string text() const;

  Kind kind;
  int size;
};

}  // namespace granule::bindings
