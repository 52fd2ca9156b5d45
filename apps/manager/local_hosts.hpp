#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "grid/address.hpp"

namespace app::manager {

/// Host daemons on this machine, which never outlive the manager.
class LocalHosts {
 public:
  LocalHosts() = default;
  LocalHosts(const LocalHosts&) = delete;
  LocalHosts& operator=(const LocalHosts&) = delete;
  /// Ends them, and waits.
  ~LocalHosts();

  /// Call it on the main thread, while there is no other.
  void start(const std::string& name, const std::filesystem::path& state,
             const std::string& join_string, const grid::DownloadRules& rules);

 private:
  std::vector<pid_t> processes_;
};

}  // namespace app::manager
