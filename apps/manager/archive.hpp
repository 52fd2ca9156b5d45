#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "manager/run.hpp"

namespace app::manager {

/// What is kept of each run: its record and its log in the database, its files in a folder.
class Archive {
 public:
  Archive(Database& database, std::filesystem::path folder)
      : database_(database), folder_(std::move(folder)) {}

  /// An id that no run has ever had. Save the run in the same transaction.
  std::int64_t new_id();
  void save(const Run& run);
  /// Throws `HttpError` if there is no such run.
  Run load(std::int64_t id);
  std::vector<Run> load_open();
  /// The summaries of the latest runs with lower ids.
  Json list(std::int64_t before);
  /// Removes the record and the log. See `clear_files`.
  void remove(std::int64_t id);

  /// `host` is "" for the manager's own lines. Only the latest of a long log are kept.
  void log(std::int64_t id, const std::string& host, std::span<const std::string> lines);
  Json read_log(std::int64_t id, std::int64_t after);

  /// Where that output file is, once it is whole.
  std::filesystem::path output(std::int64_t id, const std::string& name) const;
  /// The names and sizes of those that are. Needs no database.
  std::map<std::string, std::uint64_t> outputs(std::int64_t id) const;
  std::filesystem::path preview(std::int64_t id) const { return output(id, ".preview"); }
  /// Takes a piece of an output file of `size` bytes; a repeated one too. Needs no database.
  void add_piece(std::int64_t id, const std::string& name, std::uint64_t offset, std::uint64_t size,
                 std::string_view piece) const;
  /// Removes the run's files: all, or those that are not whole. Needs no database.
  void clear_files(std::int64_t id, bool all) const;

 private:
  Database& database_;
  std::filesystem::path folder_;
};

}  // namespace app::manager
