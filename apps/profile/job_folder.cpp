#include "profile/job_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <granule/profile/abandoned_folder.hpp>

namespace app::profile {
namespace {

namespace fs = std::filesystem;
using granule::files::in_quotes;
using granule::files::throw_system_error;
using granule::profile::remove_if_abandoned;

File create(const fs::path& path, int flags) {
  int descriptor = ::open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC | flags, 0600);
  if (descriptor < 0) throw_system_error("write", in_quotes(path.string()));
  return {descriptor, in_quotes(path.string())};
}

template <class Record>
std::span<char> as_chars(Record* records, std::size_t count) {
  return {reinterpret_cast<char*>(records), count * sizeof(Record)};
}

}  // namespace

JobFolder::JobFolder(const std::string& identity) {
  const fs::path parent = ::access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
  const std::string prefix = fmt::format("granule-profile-{}-", ::geteuid());
  // A job whose processes were all killed at once could not remove its own.
  std::error_code ignored;
  for (const fs::path& other : fs::directory_iterator(parent, ignored)) {
    if (other.filename().string().starts_with(prefix)) remove_if_abandoned(other);
  }

  path_ = parent / fmt::format("{}{:x}", prefix, std::hash<std::string>{}(identity));
  const std::string label = in_quotes(path_.string());
  // Another process may remove the folder at any point before the lock is held.
  while (!membership_ || membership_.status().st_nlink == 0) {
    if (::mkdir(path_.c_str(), 0700) != 0 && errno != EEXIST) throw_system_error("make", label);
    int folder = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 && errno == ENOENT) continue;
    if (folder < 0) throw_system_error("open", label);
    membership_ = File(folder, label);
    if (membership_.status().st_uid != ::geteuid()) {
      throw std::runtime_error(label + " belongs to another user");
    }
    ::flock(folder, LOCK_SH);
  }
}

fs::path JobFolder::add_ledger(pid_t program, const Ledger& ledger) const {
  const fs::path path = path_ / std::to_string(program);
  create(path, O_TRUNC).write({reinterpret_cast<const char*>(&ledger), sizeof ledger});
  return path;
}

std::vector<fs::path> JobFolder::ledgers() const {
  std::vector<fs::path> paths;
  for (const fs::path& path : fs::directory_iterator(path_)) {
    if (!path.has_extension()) paths.push_back(path);
  }
  return paths;
}

File JobFolder::take_turn() const {
  File turn = create(path_ / "turn.lock", 0);
  ::flock(turn.descriptor(), LOCK_EX);
  return turn;
}

void JobFolder::leave() const {
  ::flock(membership_.descriptor(), LOCK_UN);
  remove_if_abandoned(path_);
}

std::optional<Ledger> read_ledger(const fs::path& path) {
  const File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), in_quotes(path.string()));
  Ledger ledger;
  if (!file || file.read(as_chars(&ledger, 1)) < sizeof ledger) return std::nullopt;
  return ledger;
}

bool program_has_ended(const fs::path& ledger) {
  return ::kill(std::stoi(ledger.filename()), 0) != 0;
}

std::vector<Tally> read_gathered(const fs::path& path) {
  const File file = File::open(path, O_RDONLY);
  std::vector<Tally> tallies((file.status().st_size - sizeof(Ledger)) / sizeof(Tally));
  file.read_at(sizeof(Ledger), as_chars(tallies.data(), tallies.size()));
  return tallies;
}

}  // namespace app::profile
