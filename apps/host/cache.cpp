#include "host/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <map>

#include "grid/secrets.hpp"
#include "host/descriptors.hpp"
#include "host/settings.hpp"

namespace app::host {

namespace fs = std::filesystem;

Cache::Cache(fs::path folder, std::uint64_t capacity)
    : folder_(std::move(folder)), draft_(folder_ / "draft"), capacity_(capacity) {
  fs::create_directories(folder_);
  fs::permissions(folder_, fs::perms::owner_all);
  fs::remove(draft_);
}

std::string Cache::fetch(const std::string& digest, const Source& source) {
  const bool is_here = !digest.empty() && fs::exists(path_for(digest));
  const fs::path path = path_for(is_here ? digest : download(digest, source));
  fs::last_write_time(path, fs::file_time_type::clock::now());
  in_use_.insert(path);
  return path;
}

void Cache::verify(const std::string& digest) const {
  const fs::path path = path_for(digest);
  if (fs::exists(path) && grid::sha256_of_file(path) != digest) fs::remove(path);
}

std::string Cache::download(const std::string& digest, const Source& source) const try {
  const File draft = File::open(draft_, O_WRONLY | O_CREAT | O_EXCL);
  std::uint64_t written = 0;
  std::uint64_t room = 0;
  source([&](std::string_view bytes) {
    if (written + bytes.size() > room) room = make_room(written + bytes.size(), written);
    draft.write(bytes);
    written += bytes.size();
  });
  std::string found = grid::sha256_of_file(draft_);
  if (!digest.empty() && found != digest)
    throw std::runtime_error(fmt::format("its SHA-256 digest is {}, not {}", found, digest));
  // The run may be another user's, and a name must not outlast its bytes in a power cut.
  checked(::fchmod(draft.descriptor(), 0444), "write", draft.label());
  checked(::fdatasync(draft.descriptor()), "write", draft.label());
  fs::rename(draft_, path_for(found));
  return found;
} catch (...) {
  fs::remove(draft_);
  throw;
}

std::uint64_t Cache::make_room(std::uint64_t bytes, std::uint64_t written) const {
  std::uint64_t kept = 0;
  std::multimap<fs::file_time_type, fs::path> unused;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (entry.path() == draft_) continue;
    kept += entry.file_size();
    if (!in_use_.contains(entry.path())) unused.emplace(entry.last_write_time(), entry.path());
  }
  const std::uint64_t disk = fs::space(folder_).available + kept + written;
  const std::uint64_t most = std::min(capacity_, disk - std::min(disk, disk_reserve));
  for (const auto& [time, path] : unused) {
    if (kept + bytes <= most) break;
    kept -= fs::file_size(path);
    fs::remove(path);
  }
  if (kept + bytes <= most) return most - kept;
  if (most < capacity_) throw std::runtime_error("the host's disk is nearly full");
  throw std::runtime_error(
      fmt::format("the run's downloads pass the host's limit of {} MiB", capacity_ / mebibyte));
}

fs::path Cache::path_for(const std::string& digest) const {
  if (!grid::is_sha256(digest))
    throw std::invalid_argument(granule::files::in_quotes(digest) + " is not a SHA-256 digest");
  return folder_ / digest;
}

}  // namespace app::host
