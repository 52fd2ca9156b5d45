#pragma once

#include <atomic>
#include <granule/lines/job.hpp>
#include <granule/lines/text.hpp>

namespace granule::lines {

/// Counts the bytes of one stage for a `Progress`. Threads may share it.
class Stage {
 public:
  /// A stage that nobody hears of.
  Stage() = default;
  Stage(Progress progress, std::string_view name, std::uint64_t total)
      : progress_(std::move(progress)), name_(name), total_(total) {
    advance(0);
  }

  void advance(std::uint64_t bytes) {
    if (progress_) progress_(name_, done_ += bytes, total_);
  }

  /// A sink that counts what it passes on to `sink`.
  Sink counting(Sink sink) {
    return [this, sink = std::move(sink)](std::string_view bytes) {
      sink(bytes);
      advance(bytes.size());
    };
  }

 private:
  Progress progress_;
  std::string_view name_;
  std::uint64_t total_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace granule::lines
