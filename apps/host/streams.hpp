#pragma once

// Cut what comes out of a sandbox into lines and events, in bounded memory.

#include <functional>
#include <string>

#include "rank/job.hpp"

namespace app::host {

class LineCutter {
 public:
  /// Lines are cut short at `grid::largest_log_line`.
  explicit LineCutter(std::function<void(const std::string&)> on_line)
      : on_line_(std::move(on_line)) {}

  void add(std::string_view bytes);
  /// Passes on a last line that has no end.
  void finish();

 private:
  std::function<void(const std::string&)> on_line_;
  std::string line_;
};

class EventCutter {
 public:
  explicit EventCutter(std::function<void(rank::Event, std::string_view body)> on_event)
      : on_event_(std::move(on_event)) {}

  /// Throws `std::invalid_argument` as soon as an event says that it is too large.
  void add(std::string_view bytes);

 private:
  std::function<void(rank::Event, std::string_view)> on_event_;
  std::string unread_;
};

}  // namespace app::host
