#include <granule/stream/engine/worker.hpp>

namespace granule::stream::engine {

Worker::Worker(Host& host, std::size_t stage, Tally& tally, const ItemType& type, Chain& maps,
               Links links)
    : Task(host, Role::worker, stage, tally), type_(type), maps_(maps), links_(std::move(links)) {
  links_.onward->set_writer(*this);
}

void Worker::run() {
  auto has_parcel = [&] { return inlet().next_position() != channel::Inlet::nothing; };
  while (wait(State::starved, [&] { return has_parcel() || inlet().is_drained(); }) &&
         has_parcel()) {
    work_on_parcel();
    yield();
  }
  links_.onward->close(Farewell::orderly);
  if (links_.rescue != nullptr) links_.rescue->close(Farewell::orderly);
}

Delivery* Worker::way_out() const {
  Delivery* way = (is_held_up() ? links_.rescue : links_.onward).get();
  return way != nullptr && way->has_room() ? way : nullptr;
}

void Worker::work_on_parcel() {
  double start = clock();
  std::uint64_t position = inlet().take().first;
  while (inlet().items_left() > 0) {
    Delivery* way = nullptr;
    wait(State::blocked, [&] { return (way = way_out()) != nullptr; });
    if (way == links_.rescue.get()) {
      // This is the deputy's thread, where no `serialize` or destructor of the user's may run.
      way->open(position);
      inlet().forward_to(*way->outlet());
      break;
    }
    Consumer& entrance = maps_.start(*way, nullptr);
    way->open(position);
    do {
      type_.get_into(inlet(), entrance);
      ++position;
    } while (inlet().items_left() > 0 && way->is_open() && !is_alarmed());
    way->flush();
    if (way->outlet() == nullptr && inlet().items_left() > 0) yield();
  }
  parcel_time_ = clock() - start;
  parcel_ended_at_ = platform::now();
  inlet().release(parcel_time_);
  tally().starved += inlet().take_fetching_time();
}

}  // namespace granule::stream::engine
