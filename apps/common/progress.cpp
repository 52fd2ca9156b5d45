#include "common/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <utility>

namespace app {

using namespace std::chrono_literals;

namespace {

/// A launcher gives its ranks a pipe for standard error, and copies that to its own.
bool errors_reach_terminal() {
  if (::isatty(STDERR_FILENO) == 1) return true;
  std::error_code ignored;
  if (!under_launcher() || !std::filesystem::is_fifo("/proc/self/fd/2", ignored)) return false;
  std::string launchers =
      std::filesystem::read_symlink(fmt::format("/proc/{}/fd/2", ::getppid()), ignored);
  return launchers.starts_with("/dev/pts/") || launchers.starts_with("/dev/tty");
}

}  // namespace

ProgressBar::ProgressBar(bool draws)
    : on_terminal_(draws && errors_reach_terminal()),
      next_draw_(std::chrono::steady_clock::now() + 1s) {}

void ProgressBar::show(double fraction, std::string_view text) {
  if (!on_terminal_) return;
  std::scoped_lock lock(mutex_);
  auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + 100ms;

  std::string bar;
  if (fraction >= 0) {
    constexpr int width = 24;
    fraction = std::min(fraction, 1.0);
    std::string filled(static_cast<std::size_t>(fraction * width), '#');
    bar = fmt::format("[{:{}}] {:3.0f}% ", filled, width, fraction * 100);
  }
  std::fputs(fmt::format("\r{}{}\x1b[K", bar, text).c_str(), stderr);
  drawn_ = true;
}

void ProgressBar::clear() {
  std::scoped_lock lock(mutex_);
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace app
