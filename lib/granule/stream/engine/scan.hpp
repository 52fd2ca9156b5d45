#pragma once

#include <granule/stream/engine/anchor.hpp>

namespace granule::stream::engine {

/// Runs a scan for as long as it stays on this rank. It is suspended only between two items.
///
/// When it is told to leave, it sends its place in the stream and its state to its successor, who
/// can start at once. Then it relays the items that still come to it, until the anchor before it
/// has heard of the move too. So a move needs no other stage to stop, or even to be listening.
class Scan final : public Anchor {
 public:
  /// The links to a successor.
  struct Departure {
    std::shared_ptr<channel::Outlet> luggage;
    std::shared_ptr<Delivery> relay;
  };

  /// `luggage` leads from its predecessor, and is null at the start of the run. `scanner` is
  /// made when it is first needed, and serves all of the scan's stays on the rank.
  Scan(Host& host, const Stage& stage, std::size_t index, Tally& tally,
       std::unique_ptr<Scanner>& scanner, std::shared_ptr<channel::Inlet> luggage);

  void leave(Departure departure);
  /// Whether it has an item, and cannot go on because its rank is held up.
  bool is_stranded() const { return is_stranded_ && !departure_; }
  bool is_unheard() const override;

 private:
  void run() override;
  void hang_up() override;
  /// Returns false if the scan had ended before it could leave its last rank.
  bool unpack();
  /// Returns false at the end of the stream, or when it is time to leave.
  bool await_work();
  void work();
  void pack();
  void relay();

  const Stage& stage_;
  std::unique_ptr<Scanner>& scanner_;
  std::shared_ptr<channel::Inlet> luggage_;
  std::optional<Departure> departure_;
  bool has_left_ = false;
  bool is_stranded_ = false;
};

}  // namespace granule::stream::engine
