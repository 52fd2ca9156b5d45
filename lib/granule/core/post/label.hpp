#pragma once

#include <cstdint>

namespace granule::post {

/// Why a letter was sent. Ranks that disagree on it are not making the same call.
enum class Purpose : std::uint8_t {
  message,
  broadcast,
  all_reduce,
  all_gather,
  gather,
  scan,
  barrier,
  all_to_all,
  // The rest are signals, which mailboxes send each other and no caller sees.
  report,
  go,
  refusal,
  probe,
  notice,
  ready,
  flush,
  release,
};

/// Whose traffic a letter is. Order holds within a lane, and one lane never holds up another.
enum class Traffic : std::uint8_t {
  user,     ///< What a kernel sends through its `Agent`.
  library,  ///< What Granule's own algorithms send.
  host,     ///< Distributing and gathering.
  closing,  ///< Bookkeeping, and the agreement that ends a call.
};

/// One ordered flow of letters between two ranks.
class Lane {
 public:
  /// Calls may nest this deep.
  static constexpr int depths = 32;

  constexpr Lane() = default;
  constexpr Lane(int depth, Traffic traffic)
      : number_(static_cast<std::uint8_t>(depth << 3 | static_cast<int>(traffic) << 1)) {}

  constexpr int depth() const { return number_ >> 3; }
  constexpr Traffic traffic() const { return static_cast<Traffic>(number_ >> 1 & 3); }
  constexpr bool is_collective() const { return (number_ & 1) != 0; }
  /// The lane beside this one, which carries its collectives.
  constexpr Lane collective() const {
    Lane lane = *this;
    lane.number_ |= 1;
    return lane;
  }

  constexpr bool operator==(const Lane&) const = default;
  constexpr bool operator<(const Lane& other) const { return number_ < other.number_; }

 private:
  std::uint8_t number_ = 0;
};

/// The last bytes of every envelope.
struct Label {
  std::uint32_t type = 0;
  Lane lane;
  Purpose purpose = Purpose::message;
  /// Counts outermost calls. A quick rank may be one ahead of a slow one.
  std::uint8_t epoch = 0;
  bool has_parts = false;

  bool is_signal() const { return purpose >= Purpose::report; }
  /// Whether a rank may wait for it while all is well, so that a probe must reckon with it.
  bool is_counted() const { return purpose < Purpose::probe; }
  bool is_in(Lane wanted) const { return lane == wanted && !is_signal(); }
};

}  // namespace granule::post
