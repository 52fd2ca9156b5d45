#pragma once

#include <atomic>
#include <condition_variable>
#include <granule/stream/engine/task.hpp>
#include <mutex>
#include <thread>

namespace granule::stream::engine {

/// A thread that looks after a rank while an anchor stays away in its own code for unusually long.
/// That anchor may be waiting for the pipeline's output, so items that have come to the rank for
/// later stages must be sent elsewhere.
///
/// The engine belongs to whoever holds the baton. The thread that made the deputy has it, except
/// between `leave` and `come_back`.
class Deputy {
 public:
  /// Called with the baton, again and again. `is_stuck` is true once the absence has grown long.
  using Duty = std::function<void(const Task& absentee, bool is_stuck)>;

  explicit Deputy(Duty duty);
  Deputy(const Deputy&) = delete;
  Deputy& operator=(const Deputy&) = delete;
  ~Deputy();

  void leave(const Task& anchor);
  void come_back();

 private:
  void watch();
  bool try_to_take_baton() { return !is_baton_held_.exchange(true, std::memory_order_acquire); }
  void put_baton_down() { is_baton_held_.store(false, std::memory_order_release); }
  /// Returns false when the deputy is dismissed.
  bool doze();

  Duty duty_;
  /// No mutex, since one fiber takes it and another puts it down.
  std::atomic<bool> is_baton_held_ = true;
  const Task* absentee_ = nullptr;
  /// The deputy's naps since the anchor left. A clock would run on while the process is suspended.
  int naps_ = 0;

  std::mutex mutex_;
  std::condition_variable dismissal_;
  bool is_dismissed_ = false;
  std::thread thread_;
};

}  // namespace granule::stream::engine
