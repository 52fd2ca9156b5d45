#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <granule/lines/machine.hpp>
#include <granule/lines/shared_file.hpp>

namespace granule::lines {
namespace {

std::int64_t modification_time(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace

SharedFile::SharedFile(const files::File& file, const std::string& path)
    : label(file.label()), machine(machine_name()) {
  if (!path.empty()) paths.push_back(std::filesystem::absolute(path));
  // This way leads even to a file that has no name.
  paths.push_back(fmt::format("/proc/{}/fd/{}", ::getpid(), file.descriptor()));
  struct stat status = file.status();
  device = status.st_dev;
  inode = status.st_ino;
  size = status.st_size;
  modified = modification_time(status);
}

files::File SharedFile::open(int flags, bool shares_files) const {
  bool is_near = machine == machine_name();
  auto is_same = [&](const struct stat& status) {
    // Each machine numbers its own devices, so there the size and the age must agree instead.
    return S_ISREG(status.st_mode) && status.st_ino == inode &&
           (is_near ? status.st_dev == device
                    : status.st_size == size && modification_time(status) == modified);
  };
  for (const std::string& path : paths) {
    if (!is_near && (!shares_files || &path == &paths.back())) break;
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0 || !is_same(status)) continue;
    files::File file(::open(path.c_str(), flags | O_CLOEXEC), label);
    if (file && is_same(file.status())) return file;
  }
  return {};
}

}  // namespace granule::lines
