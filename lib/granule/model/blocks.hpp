#pragma once

#include <granule/model/agent.hpp>

namespace granule::detail {

/// Cuts `items` into consecutive blocks, at multiples of `unit`. Empty blocks come last.
class Blocks {
 public:
  /// Blocks differ by at most one unit. With `full`, they all have the largest size until the
  /// items run out.
  Blocks(std::size_t items, int agents, std::int64_t unit, bool full);

  std::size_t start(int agent) const;
  std::size_t size(int agent) const { return start(agent + 1) - start(agent); }
  Placement placement(int agent) const { return {start(agent), holders_}; }

 private:
  std::size_t items_;
  std::size_t unit_;
  std::size_t units_each_;
  /// So many of the first blocks have a unit more.
  std::size_t larger_blocks_;
  int holders_ = 0;
};

}  // namespace granule::detail
