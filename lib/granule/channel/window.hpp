#pragma once

#include <deque>
#include <granule/channel/options.hpp>
#include <granule/channel/wire.hpp>
#include <limits>

namespace granule::channel {

/// What a link is for, which decides how it is filled.
enum class Role {
  /// Between a `Sender` and a `Receiver`. Batches are as large as they come.
  standalone,
  /// To a stage. Batches hold little enough work that the stream can be shared out and stopped.
  to_stage,
  /// To one of several workers. Likewise, and few wait, so that none is left with a backlog.
  to_worker,
};

/// Decides how much a writer may have unread: enough to keep the reader busy for a round trip.
class Window {
 public:
  /// The most positions in one parcel.
  static constexpr std::uint32_t largest_grain = 1 << 15;

  /// A reader that takes this many bytes a second spends much of its time on their transfer.
  static constexpr double copying_rate = 2e9;

  /// Throws `Error` if the options make no sense.
  explicit Window(Role role = Role::standalone, const ChannelOptions& options = {});

  void note_sent(double now, std::uint32_t span, std::size_t bytes);
  void note_credit(double now, const Credit& credit);

  bool has_room() const;
  /// From 0 when nothing is unread, to 1 when there is no room.
  double fullness() const;
  /// How many positions the next parcel should span.
  std::uint32_t grain() const;
  std::size_t parcels() const { return unread_.size(); }
  /// The least seconds that a parcel and its credit have spent travelling, or 0 if unknown.
  double round_trip() const { return round_trip_ < unknown ? round_trip_ : 0; }

  /// The bytes a second that the reader gets through, or 0 if unknown.
  double reading_rate() const { return recent_service_ > 0 ? recent_bytes_ / recent_service_ : 0; }
  /// Whether the link is so long that the reader cannot wait for a part to be sent when it asks.
  bool is_far() const { return round_trip() > 1e-3; }
  /// The parcels that have been read.
  std::uint64_t parcels_read() const { return parcels_read_; }
  Role role() const { return role_; }
  const ChannelOptions& options() const { return options_; }

 private:
  static constexpr double unknown = std::numeric_limits<double>::infinity();

  struct Unread {
    double sent_at;
    std::uint32_t span;
    std::size_t bytes;
    /// Whether the reader was known to exist, so that the parcel's delay is the link's.
    bool awaited;
  };

  std::size_t weight_of(std::size_t bytes) const;
  std::size_t least_buffers() const;
  double span_to_keep_busy() const;

  Role role_;
  ChannelOptions options_;
  std::deque<Unread> unread_;
  /// Sums over `unread_`. A whole buffer weighs `batch_capacity`.
  std::uint64_t span_ = 0;
  std::size_t bytes_ = 0;
  std::size_t weight_ = 0;

  std::uint64_t parcels_read_ = 0;
  std::uint64_t span_read_ = 0;
  double round_trip_ = unknown;
  /// Sums in which older credits fade. Their ratios are the reader's pace.
  double recent_service_ = 0;
  double recent_span_ = 0;
  double recent_bytes_ = 0;
};

}  // namespace granule::channel
