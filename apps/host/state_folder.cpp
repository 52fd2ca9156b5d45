#include "host/state_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

#include "grid/state_folder.hpp"

namespace app::host {

StateFolder::StateFolder(const std::string& path) {
  if (path.empty()) {
    const std::filesystem::path base = grid::default_state_folder().parent_path();
    for (int number = 1; !take(base / fmt::format("host{}", number));) ++number;
    return;
  }
  // The daemon that this one replaces may still be saying goodbye.
  for (int tries = 0; !take(path); ++tries) {
    if (tries == 60) throw std::runtime_error("another host is using " + lock_.label());
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

bool StateFolder::take(const std::filesystem::path& path) {
  if (std::filesystem::create_directories(path))
    std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  path_ = std::filesystem::canonical(path);
  lock_ = File::open(path_ / "host.lock", O_RDWR | O_CREAT);
  if (::flock(lock_.descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) granule::files::throw_system_error("lock", lock_.label());
  return false;
}

}  // namespace app::host
