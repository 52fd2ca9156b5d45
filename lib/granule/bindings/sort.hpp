#pragma once

#include <granule/bindings/byte_order.hpp>
#include <granule/bindings/status.hpp>

namespace granule::bindings {

/// `granule_sort_records`, for any language's kind of comparator.
int sort_records(MPI_Comm comm, void* records, std::size_t count,
                 const sorting::RecordOrder& order);

}  // namespace granule::bindings
