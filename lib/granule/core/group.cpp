#include <fmt/format.h>

#include <granule/core/group.hpp>

namespace granule {

void detail::throw_unequal_lengths(std::size_t lower, std::size_t upper) {
  throw Error(fmt::format("a reduction needs ranges of one length, but met lengths {} and {}",
                          lower, upper));
}

void Group::expect_one_for_each(std::size_t count) const {
  if (std::cmp_equal(count, size())) return;
  throw Error(
      fmt::format("all_to_all needs {} values, one for each rank, but got {}", size(), count));
}

}  // namespace granule
