#pragma once

#include <granule/stream/engine/chain.hpp>
#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

/// Runs the maps between two anchors on the parcels that the first one hands to this rank.
class Worker final : public Task {
 public:
  /// `tally` is the first map's, and `type` is that of its input.
  Worker(Host& host, Tally& tally, std::size_t stack_size, std::shared_ptr<channel::Inlet> inlet,
         const ItemType& type, Chain maps, std::shared_ptr<Delivery> onward);

  bool is_unheard() const override { return onward_->is_hung_up(); }

  /// The engine repays the parcels, and so asks for more, only when the rank has time for them.
  channel::Inlet& inlet() const { return *inlet_; }
  /// The seconds that the last parcel took.
  double parcel_time() const { return parcel_time_; }

 private:
  void run() override;
  void work_on_parcel();
  void hang_up() override { inlet_->close(); }

  std::shared_ptr<channel::Inlet> inlet_;
  const ItemType& type_;
  Chain maps_;
  std::shared_ptr<Delivery> onward_;
  double parcel_time_ = 0;
};

}  // namespace granule::stream::engine
