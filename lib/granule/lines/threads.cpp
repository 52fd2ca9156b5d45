#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <granule/lines/threads.hpp>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace granule::lines {

void for_each_task(std::size_t count, std::size_t threads, const Task& task) {
  std::atomic<std::size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr error;
  auto work = [&](std::size_t worker) {
    try {
      for (std::size_t index = next++; index < count; index = next++) task(index, worker);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) error = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t worker = 1; worker < std::min(threads, count); ++worker) {
      try {
        helpers.emplace_back(work, worker);
      } catch (const std::system_error&) {
        break;  // The system allows no more threads, so those that exist do the work.
      }
    }
    work(0);
  }
  if (error) std::rethrow_exception(error);
}

void for_each_task_in_order(std::size_t count, std::size_t threads, std::size_t window,
                            const Task& task, const std::function<void(std::size_t)>& deliver) {
  std::mutex mutex;
  std::condition_variable advanced;
  std::vector<bool> finished(count + 1);
  std::size_t delivered = 0;
  bool failed = false;

  auto run = [&](std::size_t index, std::size_t worker) {
    std::unique_lock lock(mutex);
    advanced.wait(lock, [&] { return failed || index < delivered + window; });
    if (failed) return;
    lock.unlock();
    task(index, worker);
    lock.lock();
    finished[index] = true;
    // Whoever finishes the task that is due also delivers those that were waiting behind it.
    for (; index == delivered && finished[index]; ++index) {
      lock.unlock();
      deliver(index);
      lock.lock();
      ++delivered;
      advanced.notify_all();
    }
  };
  for_each_task(count, threads, [&](std::size_t index, std::size_t worker) {
    try {
      run(index, worker);
    } catch (...) {
      std::scoped_lock lock(mutex);
      failed = true;
      advanced.notify_all();
      throw;
    }
  });
}

}  // namespace granule::lines
