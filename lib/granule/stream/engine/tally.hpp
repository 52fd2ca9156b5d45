#pragma once

#include <algorithm>
#include <atomic>
#include <granule/core/platform.hpp>
#include <granule/measure/stream_report.hpp>

namespace granule::stream::engine {

/// A sum that one thread adds to, and any may read.
template <class T>
class Counter {
 public:
  void operator+=(T amount) { value_.store(get() + amount, std::memory_order_relaxed); }
  T get() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<T> value_ = 0;
};

/// What one stage has done on this rank.
class Tally {
 public:
  Counter<std::uint64_t> items;
  /// The items that it has passed on, unless it is a source or a map: for those, see `items`.
  Counter<std::uint64_t> written;
  /// The bytes of them that have gone to other ranks.
  std::atomic<std::uint64_t> bytes_sent = 0;
  /// How often a scan has come here from another rank.
  std::uint32_t arrivals = 0;
  /// Whether an anchor has ended here, for good.
  bool has_ended = false;
  Counter<double> busy;
  Counter<double> starved;
  Counter<double> blocked;
  /// For a stage whose calls are made inside another anchor's call to write: that anchor's tally.
  Tally* caller = nullptr;
  /// Whether the stage's own task counts the time of such calls as starved.
  bool is_called_while_starved = false;

  /// Counts one call of the stage's function, and times it. Calls that are not much longer than a
  /// look at the clock are only sampled.
  class Call {
   public:
    explicit Call(Tally& tally) : tally_(tally), is_timed_(--tally.calls_to_sample_ == 0) {
      if (is_timed_) start_ = platform::now();
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() {
      tally_.items += 1;
      if (is_timed_) tally_.add_sample(platform::now() - start_);
    }

   private:
    Tally& tally_;
    bool is_timed_;
    double start_ = 0;
  };

  /// Moves `seconds` of what was counted as busy to `starved`.
  void count_as_starved(double seconds) {
    busy += -seconds;
    starved += seconds;
  }

  /// Whether many items have taken under a microsecond each.
  bool is_quick() const {
    return items.get() > 1024 && busy.get() < 1e-6 * static_cast<double>(items.get());
  }

  StageCounters counters() const {
    return {items.get(), std::max(busy.get(), 0.0), std::max(starved.get(), 0.0), blocked.get()};
  }

 private:
  void add_sample(double seconds) {
    constexpr int sparse_stride = 31;  // A prime, so that it falls in step with few patterns.
    busy += seconds * stride_;
    if (caller != nullptr) caller->busy += -seconds * stride_;
    if (is_called_while_starved) starved += -seconds * stride_;
    calls_to_sample_ = stride_ = is_quick() ? sparse_stride : 1;
  }

  int stride_ = 1;
  int calls_to_sample_ = 1;
};

}  // namespace granule::stream::engine
