#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "grid/client.hpp"

namespace app::host {

/// Sends a run's previews to the manager. One that the link has no time for is skipped.
class Previews {
 public:
  Previews(const grid::Access& manager, std::int64_t run);

  /// Ignores what is not a JPEG.
  void show(std::string_view jpeg);
  /// Gives the last one a moment to leave.
  void flush(const std::stop_token& stop);

 private:
  void send_all(const std::stop_token& stop);

  grid::Client client_;
  std::string path_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string next_;
  bool is_sending_ = false;
  std::jthread sender_;
};

}  // namespace app::host
