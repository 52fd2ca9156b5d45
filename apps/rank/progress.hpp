#pragma once

#include <granule/stream/control.hpp>
#include <thread>

#include "rank/host_link.hpp"

namespace app::rank {

/// While it lives, tells the daemon four times a second what this rank has done.
class ProgressReporter {
 public:
  /// Only the first `stages` are reported.
  ProgressReporter(const granule::stream::Control& control, std::size_t stages, HostLink& link);

  /// Sends the last figures.
  void finish();

 private:
  void send() const;

  const granule::stream::Control& control_;
  std::size_t stages_;
  HostLink& link_;
  std::jthread thread_;
};

}  // namespace app::rank
