#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace app::manager {

/// The stages and data that the manager itself serves to its hosts. Any thread may call it.
class CodeServer {
 public:
  /// Serves the files that lie directly in these folders. The first with a name has it.
  explicit CodeServer(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  /// Their names and paths.
  std::map<std::string, std::filesystem::path> files() const;
  /// Throws `std::invalid_argument` if there is no such file.
  std::filesystem::path path_of(const std::string& name) const;
  /// Reads the file only if it has changed.
  std::string digest_of(const std::string& name);

 private:
  struct Digest {
    std::array<std::int64_t, 4> stamp{};
    std::string sha256;
  };

  std::vector<std::filesystem::path> folders_;
  std::mutex mutex_;
  std::map<std::filesystem::path, Digest> digests_;
};

}  // namespace app::manager
