#pragma once

#include <filesystem>

#include "host/descriptors.hpp"

namespace app::host {

/// Where a daemon keeps its key and its cache. No other daemon can take it meanwhile.
class StateFolder {
 public:
  /// For "", takes the first of this user's default folders that is free.
  explicit StateFolder(const std::string& path);

  const std::filesystem::path& path() const { return path_; }

 private:
  bool take(const std::filesystem::path& path);

  std::filesystem::path path_;
  File lock_;
};

}  // namespace app::host
