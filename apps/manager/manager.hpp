#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "manager/limits.hpp"
#include "manager/rate_limit.hpp"
#include "manager/runs.hpp"

namespace app::manager {

/// All that the manager knows. Requests share it.
struct Manager {
  Manager(const std::filesystem::path& state, std::vector<std::filesystem::path> served,
          grid::DownloadRules rules)
      : code_server(std::move(served)),
        catalog(code_server, std::move(rules)),
        database(state / "state.sqlite"),
        archive(database, state / "runs"),
        hosts(database, Clock::now()),
        runs(database, hosts, archive, Clock::now()) {}

  /// Call it a few times a second.
  void tick() {
    std::scoped_lock lock(mutex);
    Instant now = Clock::now();
    known_callers.forget_the_quiet(now);
    strangers.forget_the_quiet(now);
    hosts.notice_silence(now);
    runs.advance(now);
    wake_waiters();
  }

  /// Lets go of `lock` until `is_ready`, for `longest` at most. Returns whether it is.
  bool wait(std::unique_lock<std::mutex>& lock, const std::stop_token& stop,
            Clock::duration longest, const std::function<bool()>& is_ready) {
    std::condition_variable_any woken;
    waiters_.emplace(&woken, &is_ready);
    bool result = woken.wait_for(lock, stop, longest, is_ready);
    waiters_.erase(&woken);
    return result;
  }

  /// Call it after any change. Of hundreds of waiting threads, it wakes only those that are ready.
  void wake_waiters() {
    for (const auto& [woken, is_ready] : waiters_) {
      if ((*is_ready)()) woken->notify_one();
    }
  }

  // These are set before the server starts, or have their own locks.
  std::string user_token_digest;
  std::string join_token_digest;
  std::string join_string;
  bool speaks_tls = false;
  CodeServer code_server;
  Catalog catalog;

  /// Guards all below. Nothing slow happens while it is held.
  std::mutex mutex;
  Database database;
  Archive archive;
  Hosts hosts;
  Runs runs;
  RateLimit known_callers{limits::rate_of_a_token};
  RateLimit strangers{limits::rate_without_token};

 private:
  std::map<std::condition_variable_any*, const std::function<bool()>*> waiters_;
};

}  // namespace app::manager
