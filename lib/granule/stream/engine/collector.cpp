#include <granule/stream/engine/collector.hpp>

namespace granule::stream::engine {

Collector::Collector(Task& task, const ItemType& type,
                     std::vector<std::shared_ptr<channel::Inlet>> inlets,
                     std::shared_ptr<Tray> tray)
    : task_(task),
      alarm_(task.alarm()),
      read_(task.tally().items),
      type_(type),
      inlets_(std::move(inlets)),
      tray_(std::move(tray)) {}

void Collector::get_into(Consumer& consumer) {
  inlet_ != nullptr ? type_.get_into(*inlet_, consumer) : tray_->shelf().pop_into(consumer);
}

bool Collector::advance() {
  return task_.shielded([&] {
    Found found = Found::gap;
    while (found == Found::gap) {
      if (inlet_ != nullptr && inlet_->items_left() == 0) release_parcel();
      if (!task_.wait(Task::State::starved, [&] { return (found = look()) != Found::nothing; })) {
        return false;
      }
    }
    if (found == Found::item && !first_item_at_) first_item_at_ = platform::now();
    return found == Found::item;
  });
}

void Collector::release_parcel() {
  task_.tally().count_as_starved(inlet_->take_fetching_time());
  inlet_->release(task_.clock() - taken_at_);
  if (inlet_->owes_much()) inlet_->repay();
  inlet_ = nullptr;
  task_.yield();
}

Collector::Found Collector::look() {
  if (is_cut_) {
    was_cut_short_ = (inlet_ != nullptr && inlet_->items_left() > 0) || !is_drained();
    return Found::end;
  }
  if (inlet_ != nullptr) return Found::item;
  if (tray_ != nullptr && tray_->is_next(position_)) {
    ++position_;
    return tray_->take() ? Found::item : Found::gap;
  }
  for (const auto& inlet : inlets_) {
    if (inlet->next_position() != position_) continue;
    inlet_ = inlet.get();
    taken_at_ = task_.clock();
    position_ += inlet_->take().span;
    return inlet_->items_left() > 0 ? Found::item : Found::gap;
  }
  for (const auto& inlet : inlets_) inlet->repay();
  return is_drained() ? Found::end : Found::nothing;
}

bool Collector::is_drained() const {
  // A link that merely answered this end's hang-up says nothing of the stream.
  auto is_over = [](const auto& inlet) {
    return inlet->is_drained() && inlet->farewell() == channel::Farewell::orderly;
  };
  return (tray_ == nullptr || tray_->is_drained()) && std::ranges::all_of(inlets_, is_over);
}

void Collector::cut_short() {
  is_cut_ = true;
  task_.wake();
}

void Collector::hang_up() {
  if (inlet_ != nullptr) task_.tally().count_as_starved(inlet_->take_fetching_time());
  for (const auto& inlet : inlets_) inlet->close();
  if (tray_ != nullptr) tray_->hang_up();
}

std::uint64_t Collector::positions_waiting() const {
  std::uint64_t positions = tray_ != nullptr ? tray_->backlog() : 0;
  for (const auto& inlet : inlets_) positions += inlet->backlog();
  return positions;
}

double Collector::backlog() const {
  double busy = task_.tally().busy.get();
  return position_ > 0
             ? busy * static_cast<double>(positions_waiting()) / static_cast<double>(position_)
             : 0;
}

}  // namespace granule::stream::engine
