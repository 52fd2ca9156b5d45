#include <granule/stream/engine/worker.hpp>

namespace granule::stream::engine {

Worker::Worker(Host& host, Tally& tally, std::size_t stack_size,
               std::shared_ptr<channel::Inlet> inlet, const ItemType& type, Chain maps,
               std::shared_ptr<Delivery> onward)
    : Task(host, tally, false, stack_size),
      inlet_(std::move(inlet)),
      type_(type),
      maps_(std::move(maps)),
      onward_(std::move(onward)) {}

void Worker::run() {
  auto has_parcel = [&] { return inlet_->next_position() != channel::Inlet::nothing; };
  while (wait(State::starved, [&] { return has_parcel() || inlet_->is_drained(); }) &&
         has_parcel()) {
    work_on_parcel();
    yield();
  }
  onward_->close();
}

void Worker::work_on_parcel() {
  Consumer& entrance = maps_.start(*onward_);
  double start = clock();
  bool stays_here = onward_->outlet() == nullptr;
  for (std::uint64_t position = inlet_->take().first; inlet_->items_left() > 0; ++position) {
    if (!onward_->is_open() || alarm().load(std::memory_order_relaxed)) {
      wait(State::blocked, [&] { return onward_->has_room(); });
      onward_->open(position);
    }
    type_.get_into(*inlet_, entrance);
    if (stays_here && !onward_->is_open() && inlet_->items_left() > 0) yield();
  }
  onward_->flush();
  parcel_time_ = clock() - start;
  inlet_->release(parcel_time_);
  tally().starved += inlet_->take_fetching_time();
}

}  // namespace granule::stream::engine
