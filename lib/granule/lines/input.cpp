#include <fcntl.h>
#include <unistd.h>

#include <granule/lines/input.hpp>
#include <granule/lines/simd.hpp>

namespace granule::lines {
namespace {

/// Smaller files are read to their end, for those in /proc and /sys give a false size.
constexpr off_t smallest_left_in_place = off_t{128} << 10;

/// The rest of `file` as an extent, if it can be read there later.
std::optional<Extent> rest_in_place(const files::File& file) {
  struct stat status = file.status();
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  off_t start = ::lseek(file.descriptor(), 0, SEEK_CUR);
  if (start < 0 || status.st_size - start < smallest_left_in_place) return std::nullopt;
  ::lseek(file.descriptor(), status.st_size, SEEK_SET);  // Standard input is shared with others.
  return Extent{.offset = static_cast<std::uint64_t>(start),
                .size = static_cast<std::uint64_t>(status.st_size - start)};
}

/// So little text is sorted in the cache sooner than it is sampled and divided.
constexpr std::uint64_t largest_single_bucket = std::uint64_t{512} << 10;

Buckets as_one_bucket(HeldText input, char delimiter) {
  const std::uint64_t size = input.text.size();
  Buffer spare;
  if (!input.files.empty()) {
    auto read = [&](char* place) { input.text.read(0, {place, size}); };
    input.text = Text(input.spool->append(size, spare, read));
  }
  std::string_view text = input.text.view(0, size, spare);
  if (size > 0 && text.back() != delimiter) throw_changed("the input");
  Buckets buckets{.runs = {{input.text, {0, size}}},
                  .tallies = {{size, count_lines(text, delimiter)}}};
  buckets.spools.push_back(std::move(input.spool));
  return buckets;
}

}  // namespace

files::File open_input(const std::string& path) {
  files::File file =
      path == "-" ? files::File::standard_input() : files::File::open(path, O_RDONLY);
  file.widen_pipe();
  return file;
}

void check_readable(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (path != "-" && ::faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) != 0) {
      files::throw_system_error("read", files::in_quotes(path));
    }
  }
}

HeldText read_inputs(const std::vector<std::string>& paths, Engine& engine) {
  check_readable(paths);
  HeldText held{.spool = engine.new_spool()};
  Stage stage = engine.begin_stage("reading", 0);
  const char delimiter = engine.order().delimiter();
  Buffer buffer;
  std::span block(buffer.reserve(engine.budget().block), engine.budget().block);
  for (const std::string& path : paths) {
    files::File file = open_input(path);
    bool may_stay_open = held.files.size() < engine.budget().open_inputs;
    if (auto extent = may_stay_open ? rest_in_place(file) : std::nullopt) {
      held.files.push_back({std::move(file), path});
      extent->file = &held.files.back().file;
      held.text.append(*extent);
    } else {
      for (std::size_t count = block.size(); count == block.size(); stage.advance(count)) {
        count = file.read(block);
        held.text.append(held.spool->append({block.data(), count}));
      }
    }
    char last = delimiter;
    if (held.text.size() > 0) held.text.read(held.text.size() - 1, {&last, 1});
    if (last != delimiter) held.text.append(held.spool->append({&delimiter, 1}));
  }
  return held;
}

Buckets partition_input(HeldText input, const Splitters& splitters, Engine& engine) {
  Stage stage = engine.begin_stage("partitioning", input.text.size());
  Buckets buckets = engine.partition(input.text, splitters, stage);
  buckets.spools.push_back(std::move(input.spool));
  return buckets;
}

Buckets partition_input(HeldText input, Engine& engine) {
  if (input.text.size() <= std::min<std::uint64_t>(largest_single_bucket, engine.budget().chunk)) {
    return as_one_bucket(std::move(input), engine.order().delimiter());
  }
  Splitters splitters = engine.splitters_for(input.text);
  return partition_input(std::move(input), splitters, engine);
}

}  // namespace granule::lines
