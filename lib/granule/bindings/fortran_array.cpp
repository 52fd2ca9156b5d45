#include <granule/bindings/fortran_array.hpp>

namespace granule::bindings {

FortranArray::FortranArray(const CFI_cdesc_t* descriptor, Intent intent)
    : descriptor_(*descriptor), intent_(intent), item_size_(descriptor->elem_len) {
  bool has_gaps = false;
  for (int axis = 0; axis < descriptor_.rank; ++axis) {
    const CFI_dim_t& dimension = descriptor_.dim[axis];
    // gfortran gives an empty a(lo:hi) the extent hi - lo + 1. Only a last one of -1 is in doubt.
    expect(dimension.extent != -1 || axis + 1 < descriptor_.rank,
           "an array's length is not known: in place of one of assumed size pass a(1:n), and in "
           "place of an empty one such as a(3:1) pass a(1:0)");
    item_size_ *= std::exchange(count_, std::max<CFI_index_t>(dimension.extent, 0));
    has_gaps |= count_ > 1 && dimension.sm != static_cast<CFI_index_t>(item_size_);
  }
  if (!has_gaps) return;
  packed_.resize(bytes());
  for_each_scalar(
      [](void* packed, void* own, std::size_t size) { std::memcpy(packed, own, size); });
}

FortranArray::~FortranArray() {
  if (intent_ == Intent::in) return;
  for_each_scalar(
      [](void* packed, void* own, std::size_t size) { std::memcpy(own, packed, size); });
}

template <class Copy>
void FortranArray::for_each_scalar(Copy copy) {
  std::array<CFI_index_t, CFI_MAX_RANK> place{};
  auto* own = static_cast<std::byte*>(descriptor_.base_addr);
  for (std::size_t done = 0; done < packed_.size(); done += descriptor_.elem_len) {
    copy(&packed_[done], own, descriptor_.elem_len);
    for (int axis = 0; axis < descriptor_.rank; ++axis) {
      const CFI_dim_t& dimension = descriptor_.dim[axis];
      own += dimension.sm;
      if (++place[axis] < dimension.extent) break;
      own -= std::exchange(place[axis], 0) * dimension.sm;
    }
  }
}

MPI_Datatype FortranArray::type() const {
  const std::array<std::pair<CFI_type_t, MPI_Datatype>, 10> types{
      {{CFI_type_int8_t, MPI_INT8_T},
       {CFI_type_int16_t, MPI_INT16_T},
       {CFI_type_int, MPI_INT},
       {CFI_type_int32_t, MPI_INT32_T},
       {CFI_type_long, MPI_LONG},
       {CFI_type_int64_t, MPI_INT64_T},
       {CFI_type_float, MPI_FLOAT},
       {CFI_type_double, MPI_DOUBLE},
       {CFI_type_float_Complex, MPI_C_FLOAT_COMPLEX},
       {CFI_type_double_Complex, MPI_C_DOUBLE_COMPLEX}}};
  for (auto [fortran, mpi] : types) {
    if (fortran == descriptor_.type) return mpi;
  }
#ifdef CFI_type_Logical
  // This is gfortran's. The standard's one code for logicals does not compile as C++.
  if ((descriptor_.type & CFI_type_mask) == CFI_type_Logical) {
    if (descriptor_.elem_len == sizeof(bool)) return MPI_C_BOOL;
    if (descriptor_.elem_len == sizeof(MPI_Fint)) return MPI_LOGICAL;
  }
#endif
  return MPI_DATATYPE_NULL;
}

}  // namespace granule::bindings
