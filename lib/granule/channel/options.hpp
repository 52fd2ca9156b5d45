#pragma once

#include <cstddef>

namespace granule {

/// How much a channel may have on its way. A buffer is one batch of small items, or one large item.
struct ChannelOptions {
  /// Fixes the number of buffers. With 0, there are at least two, and more on a long link.
  int buffers = 0;
  /// No buffer past the second is added while this many bytes are unread.
  std::size_t memory_limit = std::size_t{256} << 20;
  /// Whether large items may pass through shared memory, between ranks on one machine.
  bool shared_memory = true;
};

}  // namespace granule
