#include <granule/sort/local/record_order.hpp>

#include <granule/core/error.hpp>

namespace granule::sorting {

void throw_inconsistent_order() {
  throw Error("cannot sort: the comparator is not a strict weak order that all ranks share");
}

}  // namespace granule::sorting
