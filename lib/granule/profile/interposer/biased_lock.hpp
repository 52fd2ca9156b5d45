#pragma once

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

namespace granule::profile {

/// A spin lock that costs its maker no atomic instruction, until another thread first takes it.
/// Many programs ask for MPI_THREAD_MULTIPLE and then call MPI from one thread. There is only one.
class BiasedLock {
 public:
  /// One that is not needed never locks.
  explicit BiasedLock(bool is_needed) : is_needed_(is_needed) { is_maker = true; }

  void lock() {
    if (!is_needed_) return;
    if (is_maker) {
      maker_is_inside_.store(true, std::memory_order_relaxed);
      std::atomic_signal_fence(std::memory_order_seq_cst);
      if (!is_shared_.load(std::memory_order_relaxed)) return;
      maker_is_inside_.store(false, std::memory_order_release);
    }
    lock_among_threads();
  }

  void unlock() {
    if (!is_needed_) return;
    const bool by_bias = is_maker && maker_is_inside_.load(std::memory_order_relaxed);
    (by_bias ? maker_is_inside_ : is_held_).store(false, std::memory_order_release);
  }

 private:
  static bool membarrier(int command) { return ::syscall(SYS_membarrier, command, 0) == 0; }

  [[gnu::noinline]] void lock_among_threads() {
    while (is_held_.exchange(true, std::memory_order_acquire)) ::sched_yield();
    if (is_shared_.load(std::memory_order_relaxed)) return;
    is_shared_ = true;
    // This is the fence that the maker leaves out: either it sees that store, or this sees its own.
    membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    while (maker_is_inside_.load(std::memory_order_acquire)) ::sched_yield();
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local bool is_maker = false;
  // Asked at load time, because it takes milliseconds once a process has threads.
  static inline const bool can_fence_others = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  const bool is_needed_;
  std::atomic<bool> is_shared_ = !can_fence_others;
  std::atomic<bool> maker_is_inside_ = false;
  std::atomic<bool> is_held_ = false;
};

}  // namespace granule::profile
