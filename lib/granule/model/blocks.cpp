#include <fmt/format.h>

#include <granule/model/blocks.hpp>

namespace granule::detail {

Blocks::Blocks(std::size_t items, int agents, std::int64_t unit, bool full)
    : items_(items), unit_(unit) {
  if (unit < 1) throw Error(fmt::format("unit is {}, but must be at least 1", unit));
  unit_ = std::min(unit_, std::max<std::size_t>(items, 1));
  std::size_t units = (items + unit_ - 1) / unit_;
  units_each_ = full ? (units + agents - 1) / agents : units / agents;
  larger_blocks_ = full ? 0 : units % agents;
  while (holders_ < agents && start(holders_) < items) ++holders_;
}

std::size_t Blocks::start(int agent) const {
  std::size_t units = agent * units_each_ + std::min<std::size_t>(agent, larger_blocks_);
  return std::min(units * unit_, items_);
}

}  // namespace granule::detail
