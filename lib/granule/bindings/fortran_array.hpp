#pragma once

#include <ISO_Fortran_binding.h>

#include <granule/bindings/status.hpp>

namespace granule::bindings {

/// A Fortran scalar or array as contiguous bytes. A section with gaps is copied.
class FortranArray {
 public:
  enum class Intent { in, inout };

  FortranArray(const CFI_cdesc_t* descriptor, Intent intent);
  FortranArray(const FortranArray&) = delete;
  FortranArray& operator=(const FortranArray&) = delete;
  ~FortranArray();

  void* data() { return packed_.empty() ? descriptor_.base_addr : packed_.data(); }
  std::size_t bytes() const { return count_ * item_size_; }
  /// The last dimension counts the items, so each column of a matrix is one.
  std::size_t count() const { return count_; }
  std::size_t item_size() const { return item_size_; }
  /// The type and the number of its scalars. The type is null unless they are numbers or logicals.
  MPI_Datatype type() const;
  std::size_t scalars() const { return bytes() / std::max<std::size_t>(descriptor_.elem_len, 1); }

 private:
  template <class Copy>
  void for_each_scalar(Copy copy);

  const CFI_cdesc_t& descriptor_;
  Intent intent_;
  std::size_t count_ = 1;
  std::size_t item_size_;
  std::vector<std::byte> packed_;
};

}  // namespace granule::bindings
