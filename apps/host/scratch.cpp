#include "host/scratch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/statvfs.h>

#include <algorithm>

#include "common/program.hpp"
#include "host/failure.hpp"

namespace app::host {
namespace {

/// Each takes the kernel's memory, even when it is empty.
constexpr std::uint64_t most_files_in_memory = 100'000;

struct statvfs space_around(const File& file) {
  struct statvfs space{};
  checked(::fstatvfs(file.descriptor(), &space), "examine", file.label());
  return space;
}

}  // namespace

Scratch::Scratch(const Allowance& allowance) : room_(allowance.scratch_in_memory) {
  if (room_ > 0) return;
  // The run may be another user's, so the inner folder is open to all, and the outer one to none.
  remove_scratch(allowance.scratch_folder);
  checked(::mkdir(allowance.scratch_folder.c_str(), 0700), "create",
          granule::files::in_quotes(allowance.scratch_folder));
  folder_ = allowance.scratch_folder + "/tmp";
  std::filesystem::create_directory(folder_);
  std::filesystem::permissions(folder_, std::filesystem::perms::all);

  const struct statvfs disk = space_around(File::open(folder_, O_RDONLY));
  const std::uint64_t available = disk.f_bavail * disk.f_frsize;
  reserved_bytes_ = std::max(available / 10, disk_reserve);
  reserved_files_ = disk.f_favail / 10;
  room_ = available - std::min(available, reserved_bytes_);
}

Scratch::~Scratch() {
  try {
    if (!folder_.empty()) remove_scratch(folder_.parent_path());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next run tries, and tells
  }
}

void Scratch::check(const File& within) const {
  const struct statvfs space = space_around(within);
  if (folder_.empty() && space.f_files - space.f_ffree > most_files_in_memory) {
    throw Failure(grid::Fault::pipeline,
                  fmt::format("the run passed the limit of {} files", most_files_in_memory));
  }
  if (space.f_bavail * space.f_frsize < reserved_bytes_ || space.f_favail < reserved_files_) {
    throw Failure(grid::Fault::pipeline,
                  fmt::format("the host's disk is nearly full; it had {} MiB for the run's files",
                              room_ / mebibyte));
  }
}

void remove_scratch(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::remove_all(folder, error);
  if (!error) return;
  // A run can lock its folders, and nest them deeper than a process can hold open.
  run_program({{"chmod", "-R", "u+rwx", "--", folder}});
  run_program({{"rm", "-rf", "--", folder}});
}

}  // namespace app::host
