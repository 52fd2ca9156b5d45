#include "host/usage.hpp"

#include <cctype>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace app::host {
namespace {

std::uint64_t memory_of_process(const std::filesystem::path& process) {
  // Each thread tells of the whole process, but the first one may have ended before the others.
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(process / "task", gone); thread != end(thread);
       thread.increment(gone)) {
    const ProcFile status(thread->path() / "status");
    const std::uint64_t bytes = status.bytes("RssAnon") + status.bytes("RssShmem") +
                                status.bytes("VmSwap") + status.bytes("VmPTE");
    if (bytes > 0) return bytes;
  }
  return 0;
}

}  // namespace

ProcFile::ProcFile(const std::filesystem::path& path)
    : lines_((std::ostringstream() << '\n'
                                   << std::ifstream(path).rdbuf())
                 .str()) {}

std::string ProcFile::text(std::string_view name) const {
  const std::size_t colon = lines_.find(':', lines_.find('\n' + std::string(name)));
  if (colon == std::string::npos) return "";
  const std::size_t start = std::min(lines_.find_first_not_of(" \t", colon + 1), lines_.size());
  return lines_.substr(start, lines_.find('\n', start) - start);
}

double ProcFile::number(std::string_view name) const {
  return std::strtod(text(name).c_str(), nullptr);
}

std::uint64_t ProcFile::bytes(std::string_view name) const {
  return static_cast<std::uint64_t>(number(name)) * 1024;
}

std::uint64_t memory_in_use(const std::filesystem::path& proc) {
  std::uint64_t total = 0;
  for (const auto& entry : std::filesystem::directory_iterator(proc)) {
    if (std::isdigit(entry.path().filename().c_str()[0]) != 0) total += memory_of_process(entry);
  }
  return total;
}

}  // namespace app::host
