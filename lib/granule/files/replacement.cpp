#include <fcntl.h>
#include <fmt/format.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <granule/files/replacement.hpp>
#include <random>
#include <vector>

namespace granule::files {
namespace {

std::string folder_of(const std::filesystem::path& path) {
  return path.has_parent_path() ? path.parent_path().string() : ".";
}

/// Whether `path` stands for an open descriptor and not for a name, as /dev/fd/1 does.
bool is_descriptor(const std::filesystem::path& path) {
  struct statfs system{};
  return ::statfs(folder_of(path).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/// Follows symbolic links, even to a file that does not exist yet.
std::string follow_links(std::filesystem::path path) {
  while (!is_descriptor(path)) {
    std::error_code not_a_link;
    auto next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

std::string hidden_name_beside(const std::string& target) {
  std::random_device random;
  return fmt::format("{}/.granule-{:08x}{:08x}", folder_of(target), random(), random());
}

bool link_as(const File& file, const std::string& name) {
  std::string self = fmt::format("/proc/self/fd/{}", file.descriptor());
  return ::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// For a file that changes its group. Some people then pass from the group to the others, and some
/// the other way, and none may gain by it. An access list may have shut out anybody.
mode_t mode_for_another_group(mode_t mode, bool had_access_list) {
  mode_t common = had_access_list ? 0 : mode & mode >> 3 & S_IRWXO;
  return (mode & ~(S_ISGID | S_IRWXG | S_IRWXO)) | common << 3 | common;
}

/// File systems without owners or access lists refuse these calls, and then nothing is to be kept.
void copy_permissions(const std::string& from, const struct stat& status, const File& to) {
  const char* access_list = "system.posix_acl_access";
  std::vector<char> value(XATTR_SIZE_MAX);
  ssize_t size = ::getxattr(from.c_str(), access_list, value.data(), value.size());

  mode_t mode = status.st_mode & ALLPERMS;
  if (::fchown(to.descriptor(), status.st_uid, -1) != 0) mode &= ~S_ISUID;
  bool keeps_group =
      to.status().st_gid == status.st_gid || ::fchown(to.descriptor(), -1, status.st_gid) == 0;
  if (size > 0 && keeps_group) {
    ::fsetxattr(to.descriptor(), access_list, value.data(), static_cast<std::size_t>(size), 0);
  } else {
    ::fremovexattr(to.descriptor(), access_list);  // one inherited from the folder
  }
  ::fchmod(to.descriptor(), keeps_group ? mode : mode_for_another_group(mode, size > 0));
}

}  // namespace

Replacement::Replacement(const std::string& path) {
  struct stat status{};
  bool exists = ::stat(path.c_str(), &status) == 0;
  if (!exists && (errno != ENOENT || path.empty())) throw_system_error("write", in_quotes(path));
  if (exists && !S_ISREG(status.st_mode)) {
    file_ = File::open(path, O_WRONLY);
    return;
  }
  if (exists) File::open(path, O_WRONLY);  // renaming would ignore the file's own permissions
  target_ = follow_links(path);
  if (!is_descriptor(target_)) {
    create_draft(exists ? 0600 : 0666);
    if (file_) return;
    bool folder_is_closed = errno == EACCES || errno == EPERM || errno == EROFS;
    if (!exists || !folder_is_closed) throw_system_error("write", in_quotes(path));
  }
  file_ = File::temporary(temporary_folder());
  is_beside_target_ = false;
}

Replacement::~Replacement() {
  if (!draft_name_.empty()) ::unlink(draft_name_.c_str());
}

void Replacement::create_draft(mode_t mode) {
  std::string label = in_quotes(target_);
  int descriptor = ::open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (descriptor < 0 && errno == EOPNOTSUPP) {
    std::string name = hidden_name_beside(target_);
    descriptor = ::open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    if (descriptor >= 0) draft_name_ = name;
  }
  file_ = File(descriptor, std::move(label));
}

const std::string& Replacement::name_draft() {
  if (is_draft() && is_beside_target_ && draft_name_.empty()) {
    std::string name = hidden_name_beside(target_);
    if (link_as(file_, name)) draft_name_ = name;
  }
  return draft_name_;
}

void Replacement::commit() {
  file_.flush();
  if (!is_draft()) return;
  if (!is_beside_target_) return overwrite_target();

  struct stat status{};
  if (::stat(target_.c_str(), &status) == 0) {
    copy_permissions(target_, status, file_);
  } else if (draft_name_.empty() && link_as(file_, target_)) {
    return;
  }
  if (!name_draft().empty() && ::rename(draft_name_.c_str(), target_.c_str()) == 0) {
    draft_name_.clear();
  } else if (errno == ENOSPC || errno == EDQUOT || errno == EIO) {
    throw_system_error("write", file_.label());
  } else {
    overwrite_target();
  }
}

void Replacement::overwrite_target() const {
  File target = File::open(target_, O_WRONLY | O_CREAT);
  off_t size = file_.status().st_size;
  // Reserving the space first keeps the old contents if the disk is full.
  if (size > 0 && ::fallocate(target.descriptor(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      errno != EOPNOTSUPP) {
    throw_system_error("write", target.label());
  }
  std::vector<char> buffer(std::size_t{1} << 20);
  std::uint64_t offset = 0;
  for (std::size_t count = buffer.size(); count == buffer.size(); offset += count) {
    count = file_.read_at(offset, buffer);
    target.write({buffer.data(), count});
  }
  if (::ftruncate(target.descriptor(), size) != 0) throw_system_error("write", target.label());
  target.flush();
}

}  // namespace granule::files
