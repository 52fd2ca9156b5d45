#pragma once

// What the two ends of a link say to each other. Every letter starts with a `Heading`.

#include <cstddef>
#include <cstdint>
#include <optional>

namespace granule::channel {

/// The bytes of a batch. With its headings it fits in one envelope, which TCP sends at once.
inline constexpr std::size_t batch_capacity = 62 << 10;

enum class Topic : std::uint64_t {
  parcel,   ///< To the inlet: a `Docket`, and the items as an array of bytes.
  slice,    ///< To the inlet: the first bytes, or the next, of what follows the next `Docket`.
  credit,   ///< To the outlet: a `Credit`.
  end,      ///< To the inlet: a `Farewell`. Each end sends one, and answers the other's at once.
  hang_up,  ///< To the outlet: likewise.
  offer,    ///< To the inlet: the `SharedMemory::Address` of a ring.
  accept,   ///< To the outlet: the inlet can read the ring.
};

struct Heading {
  std::uint64_t link;
  Topic topic;
};

/// Describes a parcel, which stands for the positions from `first` to `first + span` of a stream.
struct Docket {
  std::uint64_t first;
  std::uint32_t span;
  /// Less than `span` if a filter has dropped some.
  std::uint32_t items;
  std::uint32_t type;
  /// How many parcels before this one had not been repaid when it left.
  std::uint32_t unread;
  /// Whether the link is so long that large parts should be fetched before they are read.
  bool far;
  /// Where the large parts lie in the ring, if they do.
  std::optional<std::size_t> in_ring;
};

/// Says that the oldest parcels have been read, and what that took.
struct Credit {
  std::uint64_t parcels = 0;
  /// Seconds that the reader needed for them.
  double service = 0;
  /// Seconds since the last of them arrived.
  double held = 0;
};

enum class Farewell : std::uint8_t {
  none,
  orderly,
  broken,     ///< By an error.
  answer,     ///< To the other end's.
  continued,  ///< The stream goes on over another link.
  absent,     ///< The rank has ended without ever making its end.
};

}  // namespace granule::channel
