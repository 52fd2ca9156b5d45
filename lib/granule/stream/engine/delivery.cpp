#include <granule/stream/engine/delivery.hpp>

namespace granule::stream::engine {

bool Tray::has_room() const {
  // Items wait here while those before them are with other workers. Quick ones come in batches.
  constexpr std::size_t few = 8;
  constexpr std::size_t many = 256;
  constexpr double quick_item = 30e-6;
  if (entries_.size() < few) return true;
  return entries_.size() < many && writer->ran() < quick_item * static_cast<double>(added_);
}

void Tray::add(bool has_item) {
  entries_.push_back({position_, has_item});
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
