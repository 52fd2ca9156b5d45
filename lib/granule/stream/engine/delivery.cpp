#include <granule/stream/engine/collector.hpp>

namespace granule::stream::engine {

bool Tray::has_room() const {
  // Items wait here while those before them are with other workers. Quick ones come in batches.
  constexpr std::size_t few = 8;
  constexpr std::size_t many = 256;
  constexpr double quick_item = 30e-6;
  if (entries_.size() < few) return true;
  return entries_.size() < many && writer_takes_under(quick_item);
}

bool Tray::writer_takes_under(double seconds) const {
  return writer->ran() < seconds * static_cast<double>(added_);
}

void Tray::open(std::uint64_t position) {
  // Switching to the reader and back costs 0.1 us, which matters only if both are quick.
  constexpr int bypassing_run = 128;
  constexpr double quick_item = 3e-6;
  position_ = position;
  run_left_ = reader->tally().is_quick() && writer_takes_under(quick_item) ? bypassing_run : 0;
}

void Tray::accept(void* item) {
  if (run_left_ > 0 && collector->take_at_once(position_, item)) {
    --run_left_;
  } else {
    if (item != nullptr) shelf_->push(item);
    entries_.push_back({position_, item != nullptr});
    run_left_ = 0;
  }
  ++position_;
  ++added_;
  reader->wake();
}

bool Tray::take() {
  bool has_item = entries_.front().has_item;
  entries_.pop_front();
  if (writer->state() == Task::State::blocked) writer->wake();
  return has_item;
}

void Tray::close() {
  is_closed_ = true;
  reader->wake();
}

void Tray::hang_up() {
  is_hung_up_ = true;
  if (!is_closed_) writer->cancel();
}

}  // namespace granule::stream::engine
