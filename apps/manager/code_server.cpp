#include "manager/code_server.hpp"

#include <fcntl.h>

#include <granule/files/file.hpp>

#include "grid/download.hpp"
#include "grid/secrets.hpp"

namespace app::manager {

namespace fs = std::filesystem;

std::map<std::string, fs::path> CodeServer::files() const {
  std::map<std::string, fs::path> found;
  std::error_code ignored;
  for (const fs::path& folder : folders_) {
    for (const auto& entry : fs::directory_iterator(folder, ignored)) {
      std::string name = entry.path().filename();
      if (grid::is_served(name) && entry.is_regular_file(ignored)) found.emplace(name, entry);
    }
  }
  return found;
}

fs::path CodeServer::path_of(const std::string& name) const {
  std::error_code ignored;
  for (const fs::path& folder : folders_) {
    if (grid::is_served(name) && fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  throw std::invalid_argument("the manager serves no file " + granule::files::in_quotes(name) +
                              "; give a URL, or start it with --serve FOLDER");
}

std::string CodeServer::digest_of(const std::string& name) {
  fs::path path = path_of(name);
  // Copying and unpacking can keep a file's time of writing, but not its time of change.
  struct stat status = granule::files::File::open(path, O_RDONLY).status();
  Digest now{{static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
              status.st_ctim.tv_nsec}};
  {
    std::scoped_lock lock(mutex_);
    const Digest& known = digests_[path];
    if (known.stamp == now.stamp) return known.sha256;
  }
  now.sha256 = grid::sha256_of_file(path);
  std::scoped_lock lock(mutex_);
  return (digests_[path] = now).sha256;
}

}  // namespace app::manager
