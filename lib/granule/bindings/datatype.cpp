#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <granule/bindings/datatype.hpp>
#include <granule/bindings/status.hpp>

namespace granule::bindings {
namespace {

Datatype::Kind kind_of(MPI_Datatype handle) {
  using enum Datatype::Kind;
  auto is_among = [&](std::initializer_list<MPI_Datatype> handles) {
    return std::ranges::find(handles, handle) != handles.end();
  };
  // An MPI may lack Fortran's types of a given size.
#if defined(MPI_INTEGER4) && defined(MPI_INTEGER8) && defined(MPI_REAL4) && defined(MPI_REAL8)
  if (is_among({MPI_INTEGER4, MPI_INTEGER8})) return integer;
  if (is_among({MPI_REAL4, MPI_REAL8})) return real;
#endif
  if (is_among({MPI_DOUBLE, MPI_FLOAT, MPI_LONG_DOUBLE, MPI_DOUBLE_PRECISION, MPI_REAL}))
    return real;
  if (is_among({MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_SHORT, MPI_SIGNED_CHAR, MPI_INT8_T,
                MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_INTEGER, MPI_AINT, MPI_OFFSET,
                MPI_COUNT})) {
    return integer;
  }
  if (is_among({MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UNSIGNED_SHORT,
                MPI_UNSIGNED_CHAR, MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T})) {
    return natural;
  }
  if (is_among({MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_DOUBLE_COMPLEX})) {
    return complex;
  }
  return is_among({MPI_C_BOOL, MPI_CXX_BOOL, MPI_LOGICAL}) ? logical : other;
}

}  // namespace

Datatype Datatype::of(MPI_Datatype handle) {
  expect(handle != MPI_DATATYPE_NULL, "`type` is null");
  int size = 0;
  check_mpi(MPI_Type_size(handle, &size));
  return {kind_of(handle), size};
}

std::string Datatype::text() const {
  constexpr std::array names{"other values", "integers",        "unsigned integers",
                             "reals",        "complex numbers", "logicals"};
  return fmt::format("{} of {} byte{}", names.at(static_cast<std::size_t>(kind)), size,
                     size == 1 ? "" : "s");
}

}  // namespace granule::bindings
