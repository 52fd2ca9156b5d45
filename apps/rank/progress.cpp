#include "rank/progress.hpp"

#include <condition_variable>
#include <span>

#include "grid/protocol.hpp"

namespace app::rank {

constexpr std::chrono::milliseconds progress_interval{250};
// The daemon takes only so much at once, and has heard of the earlier ones.
constexpr std::size_t most_moves = 100;

ProgressReporter::ProgressReporter(const granule::stream::Control& control, std::size_t stages,
                                   HostLink& link)
    : control_(control), stages_(stages), link_(link), thread_([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any timer;
        while (
            !timer.wait_for(lock, stop, progress_interval, [&] { return stop.stop_requested(); })) {
          send();
        }
      }) {}

void ProgressReporter::finish() {
  thread_ = {};
  send();
}

void ProgressReporter::send() const {
  granule::stream::Snapshot snapshot = control_.snapshot();
  if (snapshot.stages.empty()) return;
  grid::Progress progress{snapshot.time};
  for (const auto& stage : std::span(snapshot.stages).first(stages_)) {
    progress.stages.push_back(
        {stage.items, stage.items_out, stage.bytes_out, stage.busy, stage.blocked, stage.fullness});
  }
  std::span moves(snapshot.moves);
  for (const auto& move : moves.last(std::min(moves.size(), most_moves))) {
    progress.moves.push_back(
        {move.time, static_cast<int>(move.stage), move.from, move.to, move.cause});
  }
  link_.send(Event::progress, grid::Json(progress).dump());
}

}  // namespace app::rank
