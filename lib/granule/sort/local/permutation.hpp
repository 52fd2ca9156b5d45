#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace granule::sorting {

/// Reorders blocks of `size` bytes in place, so that block i gets what block `sources[i]` held.
/// Each is copied once. Spoils `sources`.
void permute_blocks(std::byte* blocks, std::size_t size, std::span<std::uint32_t> sources);

}  // namespace granule::sorting
