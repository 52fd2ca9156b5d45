#include "profile/executable.hpp"

#include <elf.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <granule/files/file.hpp>
#include <sstream>

namespace app::profile {
namespace {

/// Sets errno if not.
bool can_be_run(const std::filesystem::path& path) {
  if (::access(path.c_str(), X_OK) != 0) return false;
  errno = EISDIR;
  return !std::filesystem::is_directory(path);
}

template <class Record>
bool read_record(std::ifstream& file, std::uint64_t offset, Record& record) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char*>(&record), sizeof record).good();
}

}  // namespace

std::string find_executable(const std::string& name) {
  const char* search_path = std::getenv("PATH");
  if (name.find('/') == std::string::npos && search_path != nullptr) {
    std::istringstream folders(search_path);
    for (std::string folder; std::getline(folders, folder, ':');) {
      auto path = std::filesystem::path(folder.empty() ? "." : folder) / name;
      if (can_be_run(path)) return path;
    }
  }
  const auto path = std::filesystem::path(".") / name;
  if (!can_be_run(path)) granule::files::throw_system_error("run", granule::files::in_quotes(name));
  return path;
}

bool is_statically_linked(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  Elf64_Ehdr header{};
  if (!read_record(file, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ident[EI_CLASS] != ELFCLASS64) {
    return false;
  }
  for (int index = 0; index < header.e_phnum; ++index) {
    Elf64_Phdr segment{};
    if (!read_record(file, header.e_phoff + index * sizeof segment, segment)) return false;
    if (segment.p_type == PT_INTERP) return false;
  }
  return true;
}

}  // namespace app::profile
