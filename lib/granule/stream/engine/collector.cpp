#include <granule/stream/engine/collector.hpp>

namespace granule::stream::engine {

Farewell Intake::ending() const {
  bool is_continued = false;
  auto is_over = [&](const auto& link) {
    // A link that merely answered this end's hang-up says nothing of the stream.
    if (!link->is_drained() || link->farewell() == Farewell::answer) return false;
    is_continued |= link->farewell() == Farewell::continued;
    return true;
  };
  if (!std::ranges::all_of(trays, is_over) || !std::ranges::all_of(inlets, is_over)) {
    return Farewell::none;
  }
  return is_continued ? Farewell::continued : Farewell::orderly;
}

void Intake::hang_up() const {
  for (const auto& inlet : inlets) inlet->close();
  for (const auto& tray : trays) tray->hang_up();
}

Collector::Collector(Task& task, const ItemType& type)
    : task_(task), alarm_(task.alarm()), read_(task.tally().items), type_(type) {}

void Collector::add(Intake intake) {
  if (is_hung_up_) return intake.hang_up();
  for (const auto& tray : intake.trays) tray->set_collector(*this);
  intakes_.push_back(std::move(intake));
  task_.wake();
}

void Collector::start_at(std::uint64_t position) {
  position_ = first_position_ = position;
  busy_before_ = task_.tally().busy.get();
}

std::uint32_t Collector::items_at_hand() const {
  if (inlet_ != nullptr) return inlet_->items_left();
  return tray_ != nullptr ? 1 : 0;
}

void Collector::get_into(Consumer& consumer) {
  if (inlet_ != nullptr) return type_.get_into(*inlet_, consumer);
  std::exchange(tray_, nullptr)->shelf().pop_into(consumer);
}

bool Collector::advance() {
  Task::Whereabouts back(task_, false);
  return task_.shielded([&] {
    Found found = Found::gap;
    auto has_news = [&] {
      found = look();
      return found != Found::nothing && found != Found::intermission;
    };
    while (found == Found::gap) {
      if (release_parcel()) task_.yield();
      if (!task_.wait(Task::State::starved, has_news)) return false;
    }
    if (found == Found::item && !first_item_at_) first_item_at_ = platform::now();
    return found == Found::item;
  });
}

bool Collector::release_parcel() {
  if (inlet_ == nullptr || inlet_->items_left() > 0) return false;
  task_.tally().count_as_starved(inlet_->take_fetching_time());
  inlet_->release(task_.clock() - taken_at_);
  if (inlet_->owes_much()) inlet_->repay();
  inlet_ = nullptr;
  return true;
}

Collector::Found Collector::look() {
  if (is_cut_) {
    was_cut_short_ = inlet_ != nullptr || look_for_end() != Found::end;
    return Found::end;
  }
  if (inlet_ != nullptr || tray_ != nullptr) return Found::item;
  // Only one intake can hold the next position, but those before it may be slow to close.
  for (const Intake& intake : intakes_) {
    if (Found found = look_in(intake); found != Found::nothing) return found;
  }
  for (const Intake& intake : intakes_) {
    for (const auto& inlet : intake.inlets) inlet->repay();
  }
  return look_for_end();
}

Collector::Found Collector::look_in(const Intake& intake) {
  for (const auto& tray : intake.trays) {
    if (!tray->is_next(position_)) continue;
    ++position_;
    if (!tray->take()) return Found::gap;
    tray_ = tray.get();
    return Found::item;
  }
  for (const auto& inlet : intake.inlets) {
    if (inlet->next_position() != position_) continue;
    inlet_ = inlet.get();
    taken_at_ = task_.clock();
    position_ += inlet_->take().span;
    return inlet_->items_left() > 0 ? Found::item : Found::gap;
  }
  return Found::nothing;
}

Collector::Found Collector::look_for_end() {
  for (; !intakes_.empty(); intakes_.pop_front()) {
    Farewell ending = intakes_.front().ending();
    if (ending != Farewell::continued)
      return ending == Farewell::none ? Found::nothing : Found::end;
    intakes_.front().hang_up();
  }
  return Found::intermission;
}

void Collector::cut_short() {
  is_cut_ = true;
  task_.wake();
}

void Collector::hang_up() {
  is_hung_up_ = true;
  if (inlet_ != nullptr) task_.tally().count_as_starved(inlet_->take_fetching_time());
  std::ranges::for_each(intakes_, &Intake::hang_up);
}

std::uint64_t Collector::positions_waiting() const {
  std::uint64_t positions = 0;
  for (const Intake& intake : intakes_) {
    for (const auto& tray : intake.trays) positions += tray->backlog();
    for (const auto& inlet : intake.inlets) positions += inlet->backlog();
  }
  return positions;
}

double Collector::backlog() const {
  if (position_ == first_position_) return 0;
  return (task_.tally().busy.get() - busy_before_) * static_cast<double>(positions_waiting()) /
         static_cast<double>(position_ - first_position_);
}

}  // namespace granule::stream::engine
