#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace granule::mapping {

/// A thread that answers a rank's letters while the rank is long inside the caller's code. The
/// two never run the engine at the same time, so nothing else needs a lock.
class Deputy {
 public:
  /// How often it looks. It steps in when it finds the same absence twice.
  static constexpr std::chrono::duration<double> tick{2e-3};

  /// Unless `has_thread`, `duty` is never called.
  Deputy(bool has_thread, std::function<void()> duty);
  Deputy(const Deputy&) = delete;
  Deputy& operator=(const Deputy&) = delete;
  ~Deputy();

  /// Calls `errand`, which must leave the engine's state alone. Throws what it or the duty threw.
  template <class Errand>
  void cover(Errand errand) {
    {
      Absence absence(*this);
      errand();
    }
    if (error_) std::rethrow_exception(error_);
  }

 private:
  class Absence {
   public:
    explicit Absence(Deputy& deputy) : post_(deputy.held_post_) {
      ++deputy.absences_;
      post_.unlock();
    }
    Absence(const Absence&) = delete;
    Absence& operator=(const Absence&) = delete;
    ~Absence() { post_.lock(); }

   private:
    std::unique_lock<std::mutex>& post_;
  };

  void watch();

  std::function<void()> duty_;
  /// Held by whoever runs the engine.
  std::mutex post_;
  std::unique_lock<std::mutex> held_post_{post_};
  std::uint64_t absences_ = 0;
  std::exception_ptr error_;

  std::mutex dismissal_mutex_;
  std::condition_variable dismissal_;
  bool is_dismissed_ = false;
  std::thread thread_;
};

}  // namespace granule::mapping
