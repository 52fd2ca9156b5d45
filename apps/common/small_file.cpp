#include "common/small_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <granule/files/replacement.hpp>
#include <stdexcept>
#include <vector>

namespace app {

std::string read_whole_file(const std::string& path, std::size_t most_megabytes) {
  using granule::files::File;
  const File file = path == "-" ? File::standard_input() : File::open(path, O_RDONLY);
  std::string contents;
  std::vector<char> chunk(1 << 16);
  while (std::size_t count = file.read(chunk)) {
    contents.append(chunk.data(), count);
    if (contents.size() > most_megabytes * 1'000'000) {
      throw std::runtime_error(
          fmt::format("{} is larger than the limit of {} MB", file.label(), most_megabytes));
    }
  }
  return contents;
}

void save_file(const std::string& path, std::string_view contents) {
  granule::files::Replacement replacement(path);
  replacement.file().write(contents);
  replacement.commit();
}

}  // namespace app
