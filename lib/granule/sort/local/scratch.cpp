#include <granule/sort/local/scratch.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include <granule/core/platform.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t largest_spare = std::size_t{1} << 20;

}  // namespace

struct Scratch::Spares : std::array<Area, 8> {};

Scratch::Spares& Scratch::spares() {
  thread_local Spares areas;
  return areas;
}

void Scratch::grow(std::size_t size) {
  release();
  if (size <= largest_spare) {
    size = std::bit_ceil(std::max(size, alignment));
    if (!platform::simulated()) {
      const auto spare = std::ranges::find(spares(), size, &Area::size);
      if (spare != spares().end()) return std::swap(area_, *spare);
    }
  }
  size = (size + alignment - 1) / alignment * alignment;
  area_.data.reset(std::aligned_alloc(alignment, size));
  if (!area_.data) throw std::bad_alloc();
  area_.size = size;
}

void Scratch::release() noexcept {
  if (area_.data && area_.size <= largest_spare && !platform::simulated()) {
    // The newest goes to the back, in an empty slot's stead or else the oldest's.
    Spares& areas = spares();
    auto slot = std::ranges::find(areas, std::size_t{0}, &Area::size);
    if (slot == areas.end()) slot = areas.begin();
    std::swap(area_, *slot);
    std::rotate(slot, slot + 1, areas.end());
  }
  area_ = {};
}

}  // namespace granule::sorting
