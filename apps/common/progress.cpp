#include "common/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace app {

using namespace std::chrono_literals;

ProgressBar::ProgressBar()
    : on_terminal_(::isatty(STDERR_FILENO) == 1),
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
