#include <granule/stream/engine/collector.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::size_t few_items = 8;
constexpr std::size_t many_items = 256;

}  // namespace

// Items wait here while those before them are with other workers. Quick ones come in batches.
std::size_t Tray::capacity() const {
  constexpr double quick_item = 30e-6;
  return has_rivals_ && writer_takes_under(quick_item) ? many_items : few_items;
}

bool Tray::has_room() const { return entries_.size() < few_items || entries_.size() < capacity(); }

double Tray::fullness() const {
  if (writer_ == nullptr) return 0;
  return std::min(static_cast<double>(entries_.size()) / static_cast<double>(capacity()), 1.0);
}

bool Tray::writer_takes_under(double seconds) const {
  return writer_->ran() - writers_past_ < seconds * static_cast<double>(added_);
}

Task* Tray::reader() const { return is_hung_up() ? nullptr : &collector_->task(); }

void Tray::open(std::uint64_t position) {
  // Switching to the reader and back costs 0.1 us, which matters only if both are quick.
  constexpr int long_run = 128;
  constexpr double quick_item = 3e-6;
  if (added_ == 0) writers_past_ = writer_->ran();
  position_ = position;
  bool are_quick = !is_hung_up() && reader()->tally().is_quick() && writer_takes_under(quick_item);
  may_pile_up_ = are_quick && writer_->role() == Task::Role::scan;
  run_left_ = are_quick ? long_run : 0;
}

void Tray::accept(void* item) {
  if (is_hung_up()) return flush();
  bool is_taken = run_left_ > 0 && collector_->take_at_once(position_, item);
  if (is_taken) {
    --run_left_;
  } else {
    if (item != nullptr) shelf_->push(item);
    entries_.push_back({position_, item != nullptr});
    run_left_ = may_pile_up_ ? run_left_ - 1 : 0;
  }
  ++position_;
  ++added_;
  if (!is_taken || has_rivals_) collector_->task().wake();
}

bool Tray::take() {
  bool has_item = entries_.front().has_item;
  entries_.pop_front();
  if (writer_ != nullptr && writer_->state() == Task::State::blocked) writer_->wake();
  return has_item;
}

void Tray::close(Farewell farewell) {
  farewell_ = farewell;
  writer_ = nullptr;
  if (!is_hung_up()) reader()->wake();
}

void Tray::hang_up() {
  collector_ = nullptr;
  if (writer_ != nullptr) writer_->cancel();
}

}  // namespace granule::stream::engine
