#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "grid/protocol.hpp"

namespace app::host {

/// What a run has to tell the manager. The run's thread writes it, and the daemon's reads it.
class Journal {
 public:
  /// `on_news` is called when a status should go at once.
  Journal(const grid::RunOrder& order, std::function<void()> on_news);

  void enter(grid::Phase phase);
  void fail(grid::Fault fault, std::string_view message);
  void set_ticket(grid::Json ticket);
  void set_progress(grid::Progress progress);
  void set_report(grid::Json report);
  /// Cuts a long line short. Lines that come faster than the manager takes them are counted, and
  /// dropped.
  void log(std::string_view line);

  /// The next status. The run's end waits for the one with the last line of the log.
  grid::RunStatus status() const;
  /// The manager has answered `status`.
  void delivered(const grid::RunStatus& status);

 private:
  void note_dropped_lines();

  std::function<void()> on_news_;
  mutable std::mutex mutex_;
  grid::RunStatus status_;
  grid::Phase last_live_phase_ = grid::Phase::preparing;
  std::deque<std::string> lines_;
  std::size_t bytes_in_lines_ = 0;
  std::uint64_t dropped_lines_ = 0;
};

}  // namespace app::host
