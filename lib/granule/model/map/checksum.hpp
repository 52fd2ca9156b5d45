#pragma once

#include <granule/core/codec/bytes.hpp>

namespace granule::mapping {

/// CRC-64/XZ.
std::uint64_t checksum(codec::Bytes bytes);

}  // namespace granule::mapping
