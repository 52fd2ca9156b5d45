#include <granule/stream/engine/collector.hpp>
#include <granule/stream/engine/dispatcher.hpp>

namespace granule::stream::engine {
namespace {

Shipment* least_loaded_with_room(std::vector<Shipment>& workers) {
  Shipment* best = nullptr;
  for (Shipment& worker : workers) {
    if (!worker.has_room()) continue;
    if (best == nullptr || worker.outlet()->parcels() < best->outlet()->parcels()) best = &worker;
  }
  return best;
}

}  // namespace

Dispatcher::Dispatcher(Task& task, const Collector* input, Chain maps,
                       std::shared_ptr<Delivery> onward, Workers workers)
    : task_(task),
      alarm_(task.alarm()),
      maps_(std::move(maps)),
      onward_(std::move(onward)),
      workers_(std::move(workers)),
      written_(input == nullptr ? task.tally().items : own_count_) {
  maps_.run_inside(task.tally());
}

// If the next anchor is on this rank, a shared item travels there and back, and then waits for as
// long as this anchor blocks. Only maps that are heavier than both are worth that.
bool Dispatcher::is_worth_sharing() const {
  constexpr double least_item_time = 1e-6;
  if (onward_->outlet() != nullptr) return true;
  double own_time = task_.tally().busy.get() / static_cast<double>(written_.get() + 1);
  return maps_.item_time() > std::max(own_time, least_item_time);
}

Delivery* Dispatcher::choose() {
  if (!maps_.is_empty() && is_worth_sharing()) {
    if (Shipment* worker = least_loaded_with_room(workers_.on_spare_ranks)) return worker;
    if (Shipment* worker = least_loaded_with_room(workers_.on_later_anchors_ranks)) return worker;
  }
  return onward_->has_room() ? onward_.get() : nullptr;
}

void Dispatcher::accept(void* item) {
  task_.shielded([&] { dispatch(item); });
}

void Dispatcher::dispatch(void* item) {
  bool starts_run = route_ == nullptr || !route_->is_open() || is_alarmed();
  if (starts_run) {
    shortcut_ = nullptr;
    if (route_ != nullptr) route_->flush();
    if (!task_.wait(Task::State::blocked, [&] { return (route_ = choose()) != nullptr; })) return;
    entrance_ = route_ == onward_.get() ? &maps_.start(*route_) : route_;
    route_->open(written_.get());
    if (entrance_ == route_) shortcut_ = route_->outlet();
  }
  entrance_->accept(item);
  written_ += 1;
  if (starts_run || !route_->is_open()) task_.yield();
  // A source that is no longer wanted might block for ever if it were asked for one more item.
  if (is_alarmed()) task_.goes_on();
}

void Dispatcher::close() {
  std::ranges::for_each(workers_.on_spare_ranks, &Shipment::close);
  std::ranges::for_each(workers_.on_later_anchors_ranks, &Shipment::close);
  onward_->close();
}

}  // namespace granule::stream::engine
