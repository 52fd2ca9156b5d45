#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <granule/profile/abandoned_folder.hpp>

namespace granule::profile {

// The interposer calls this too, and std::filesystem would make it slower to load.
void remove_if_abandoned(const std::string& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) return;
  struct stat status{};
  const bool is_abandoned = ::flock(descriptor, LOCK_EX | LOCK_NB) == 0 &&
                            ::fstat(descriptor, &status) == 0 && status.st_nlink > 0 &&
                            status.st_uid == ::geteuid();
  DIR* entries = is_abandoned ? ::fdopendir(descriptor) : nullptr;
  if (entries == nullptr) {
    ::close(descriptor);
    return;
  }
  while (const dirent* entry = ::readdir(entries)) ::unlinkat(descriptor, entry->d_name, 0);
  ::rmdir(folder.c_str());
  ::closedir(entries);
}

}  // namespace granule::profile
