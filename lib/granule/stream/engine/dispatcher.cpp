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

Dispatcher::Dispatcher(Task& task, bool is_source, Chain maps, std::shared_ptr<Delivery> onward,
                       std::vector<Shipment> first_choices, std::vector<Shipment> second_choices)
    : task_(task),
      alarm_(task.alarm()),
      maps_(std::move(maps)),
      onward_(std::move(onward)),
      first_choices_(std::move(first_choices)),
      second_choices_(std::move(second_choices)),
      written_(is_source ? task.tally().items : own_count_) {
  maps_.run_inside(task.tally());
}

Delivery* Dispatcher::choose() {
  if (Shipment* worker = least_loaded_with_room(first_choices_)) return worker;
  if (Shipment* worker = least_loaded_with_room(second_choices_)) return worker;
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
  if (!starts_run) return;
  task_.yield();
  // A source that is no longer wanted might block for ever if it were asked for one more item.
  if (is_alarmed()) task_.goes_on();
}

void Dispatcher::close() {
  for (Shipment& worker : first_choices_) worker.close();
  for (Shipment& worker : second_choices_) worker.close();
  onward_->close();
}

}  // namespace granule::stream::engine
