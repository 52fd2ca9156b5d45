#pragma once

#include <granule/stream/engine/chain.hpp>
#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

/// Runs the maps between two anchors on the parcels that the first one hands to this rank.
class Worker final : public Task {
 public:
  struct Links {
    std::shared_ptr<channel::Inlet> supply;
    std::shared_ptr<Delivery> onward;
    /// To another worker, for the items that come while this rank is held up. It may be null.
    std::shared_ptr<Delivery> rescue;
  };

  /// `stage` and `tally` are the first map's, and `type` is that of its input.
  Worker(Host& host, std::size_t stage, Tally& tally, const ItemType& type, Chain& maps,
         Links links);

  Task* next_on_rank() const override { return links_.onward->reader(); }
  bool is_unheard() const override { return links_.onward->is_hung_up(); }
  bool gives_way(double now) const override { return now - parcel_ended_at_ < parcel_time_; }

  /// The engine repays the parcels, and so asks for more, only when the rank has time for them.
  channel::Inlet& inlet() const { return *links_.supply; }
  /// The seconds that the last parcel took.
  double parcel_time() const { return parcel_time_; }

 private:
  void run() override;
  /// Null if it has no room.
  Delivery* way_out() const;
  void work_on_parcel();
  void hang_up() override { inlet().close(); }

  const ItemType& type_;
  Chain& maps_;
  Links links_;
  double parcel_time_ = 0;
  double parcel_ended_at_ = 0;
};

}  // namespace granule::stream::engine
