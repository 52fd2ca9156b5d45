#include "manager/archive.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <granule/files/file.hpp>

#include "grid/download.hpp"
#include "manager/http.hpp"
#include "manager/limits.hpp"

namespace app::manager {
namespace {

namespace fs = std::filesystem;
using granule::files::in_quotes;

/// No output's name starts with a dot.
constexpr const char* drafts = ".drafts";

Json parse_first(const Json& row) { return Json::parse(row[0].get<std::string>()); }

}  // namespace

std::int64_t Archive::new_id() {
  return database_.query("INSERT INTO runs VALUES (NULL, 0, '', '') RETURNING id")[0][0];
}

void Archive::save(const Run& run) {
  database_.query("UPDATE runs SET is_over = ?, summary = ?, record = ? WHERE id = ?",
                  {static_cast<int>(run.is_over()), run.summary(), run, run.id});
}

Run Archive::load(std::int64_t id) {
  auto rows = database_.query("SELECT record FROM runs WHERE id = ?", {id});
  if (rows.empty()) throw HttpError(404, fmt::format("there is no run {}", id));
  return parse_first(rows[0]);
}

std::vector<Run> Archive::load_open() {
  std::vector<Run> runs;
  for (const Json& row : database_.query("SELECT record FROM runs WHERE NOT is_over"))
    runs.push_back(parse_first(row));
  return runs;
}

Json Archive::list(std::int64_t before) {
  Json summaries = Json::array();
  for (const Json& row : database_.query(
           "SELECT summary FROM runs WHERE id < ? ORDER BY id DESC LIMIT 100", {before})) {
    summaries.push_back(parse_first(row));
  }
  return summaries;
}

void Archive::remove(std::int64_t id) {
  database_.atomically([&] {
    database_.query("DELETE FROM logs WHERE run = ?", {id});
    database_.query("DELETE FROM runs WHERE id = ?", {id});
  });
}

void Archive::log(std::int64_t id, const std::string& host, std::span<const std::string> lines) {
  if (lines.empty()) return;
  std::int64_t number =
      database_.query("SELECT ifnull(max(number), 0) FROM logs WHERE run = ?", {id})[0][0];
  for (const std::string& line : lines) {
    database_.query("INSERT INTO logs VALUES (?, ?, ?, ?, ?)",
                    {id, ++number, calendar_time(), host, line.substr(0, grid::largest_log_line)});
  }
  database_.query("DELETE FROM logs WHERE run = ? AND number <= ?",
                  {id, number - limits::log_lines_of_a_run});
}

Json Archive::read_log(std::int64_t id, std::int64_t after) {
  Json lines = Json::array();
  for (const Json& row : database_.query("SELECT number, time, host, text FROM logs "
                                         "WHERE run = ? AND number > ? ORDER BY number LIMIT 1000",
                                         {id, after})) {
    lines.push_back({{"number", row[0]}, {"time", row[1]}, {"host", row[2]}, {"text", row[3]}});
  }
  return lines;
}

fs::path Archive::output(std::int64_t id, const std::string& name) const {
  return folder_ / std::to_string(id) / name;
}

std::map<std::string, std::uint64_t> Archive::outputs(std::int64_t id) const {
  std::map<std::string, std::uint64_t> sizes;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator(output(id, ""), gone)) {
    std::string name = entry.path().filename();
    std::uint64_t size = entry.file_size(gone);
    if (!gone && grid::is_file_name(name)) sizes.emplace(name, size);
  }
  return sizes;
}

void Archive::add_piece(std::int64_t id, const std::string& name, std::uint64_t offset,
                        std::uint64_t size, std::string_view piece) const {
  fs::path whole = output(id, name);
  // A host that tires of waiting for the disk repeats its last piece, while that is still at work.
  fs::create_directories(whole.parent_path());
  auto turn = granule::files::File::open(whole.parent_path(), O_RDONLY | O_DIRECTORY);
  ::flock(turn.descriptor(), LOCK_EX);
  if (fs::exists(whole)) {
    if (fs::file_size(whole) == size) return;
    throw HttpError(409, in_quotes(name) + " has arrived already, with another size");
  }
  fs::path draft = output(id, drafts) / name;
  fs::create_directories(draft.parent_path());
  granule::files::File file(::open(draft.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666),
                            in_quotes(name));
  if (!file) granule::files::throw_system_error("write", file.label());
  std::uint64_t have = file.status().st_size;
  if (offset > have || have > size || piece.size() > size - offset)
    throw HttpError(409, fmt::format("this piece does not follow the {} bytes so far", have));
  if (fs::space(folder_).available < size - have + limits::disk_reserve)
    throw HttpError(507, "the manager's disk has no room for " + in_quotes(name));
  file.write_at(offset, piece);
  if (offset + piece.size() < size) return;
  // The host deletes its copy next.
  if (::fsync(file.descriptor()) != 0) granule::files::throw_system_error("write", file.label());
  fs::rename(draft, whole);
  ::fsync(turn.descriptor());  // Not every file system can, for a folder.
}

void Archive::clear_files(std::int64_t id, bool all) const {
  fs::remove_all(output(id, all ? "" : drafts));
}

}  // namespace app::manager
