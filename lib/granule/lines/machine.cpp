#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <granule/lines/machine.hpp>
#include <optional>
#include <thread>
#include <vector>

namespace granule::lines {
namespace {

using std::filesystem::path;

/// The number that a file begins with, or that follows the word `label` in it. "max" and -1, which
/// stand for no limit, give nothing.
std::optional<std::uint64_t> number_in(const path& file, std::string_view label = "") {
  std::ifstream stream(file);
  for (std::string word; word != label && stream >> word;) {
  }
  std::int64_t number = -1;
  return stream >> number && number >= 0 ? std::optional<std::uint64_t>(number) : std::nullopt;
}

/// The folders of our control group and of those around it, for one `controller` of version 1, or
/// for version 2 if that is "".
std::vector<path> control_groups(const path& root, const std::string& controller) {
  std::vector<path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string id, names, group; std::getline(list, id, ':') &&
                                     std::getline(list, names, ':') && std::getline(list, group);) {
    if (("," + names + ",").find("," + controller + ",") == std::string::npos) continue;
    folders.push_back(root / "sys/fs/cgroup" / controller);
    for (const path& part : path(group).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

/// What a version of control groups calls its figures on memory.
struct MemoryFiles {
  const char* controller;
  const char* limit;
  const char* usage;
  const char* active_cache;
  const char* inactive_cache;
};

std::uint64_t find_free_memory(const path& root) {
  auto kibibytes = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t least = kibibytes ? *kibibytes << 10 : physical_memory();
  for (MemoryFiles names :
       {MemoryFiles{"", "memory.max", "memory.current", "active_file", "inactive_file"},
        MemoryFiles{"memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file",
                    "total_inactive_file"}}) {
    for (const path& group : control_groups(root, names.controller)) {
      auto limit = number_in(group / names.limit);
      if (!limit || *limit >= physical_memory()) continue;
      // Cached files count as used, but give way.
      std::uint64_t room = *limit +
                           number_in(group / "memory.stat", names.active_cache).value_or(0) +
                           number_in(group / "memory.stat", names.inactive_cache).value_or(0);
      room -= std::min(room, number_in(group / names.usage).value_or(0));
      least = std::min({least, *limit, room});
    }
  }
  return least;
}

std::size_t find_cores(const path& root) {
  std::uint64_t least = std::thread::hardware_concurrency();
  auto consider = [&](std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
    if (quota && period > 0) least = std::min(least, (*quota + *period - 1) / *period);
  };
  for (const path& group : control_groups(root, "")) {
    if (auto quota = number_in(group / "cpu.max")) {
      consider(quota, number_in(group / "cpu.max", std::to_string(*quota)));
    }
  }
  for (const path& group : control_groups(root, "cpu")) {
    consider(number_in(group / "cpu.cfs_quota_us"), number_in(group / "cpu.cfs_period_us"));
  }
  return std::max<std::size_t>(least, 1);
}

std::uint64_t process_limit(int resource) {
  rlimit limit{.rlim_cur = RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

}  // namespace

Machine::Machine(const path& root)
    : free_memory(find_free_memory(root)),
      address_space(std::min(process_limit(RLIMIT_AS), process_limit(RLIMIT_DATA))),
      cores(find_cores(root)),
      own_cores(cores),
      open_files(process_limit(RLIMIT_NOFILE)) {
  cpu_set_t bound;
  if (::sched_getaffinity(0, sizeof bound, &bound) == 0) own_cores = CPU_COUNT(&bound);
}

std::uint64_t physical_memory() { return ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE); }

std::string machine_name() {
  utsname names{};
  ::uname(&names);
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return boot + " " + names.nodename;
}

}  // namespace granule::lines
