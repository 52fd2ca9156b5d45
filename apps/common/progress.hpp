#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "common/command.hpp"

namespace app {

/// A line of progress on standard error. It appears only on a terminal, only after the first
/// second, and is erased at the end. Threads may share it.
class ProgressBar {
 public:
  /// By default only rank 0 draws.
  explicit ProgressBar(bool draws = speaks_for_job());
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Shows `text` after a bar that is `fraction` full, or alone if `fraction` is negative. Draws at
  /// most ten times a second, so it may be called often.
  void show(double fraction, std::string_view text);
  /// Erases the line, so that something else can be printed.
  void clear();

 private:
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
  std::mutex mutex_;
};

}  // namespace app
