#include "manager/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <granule/files/file.hpp>

namespace app::manager {
namespace {

constexpr int state_format = 1;

constexpr const char* schema = R"(
  BEGIN;
  CREATE TABLE hosts (name TEXT PRIMARY KEY, record TEXT NOT NULL);
  CREATE TABLE palette (url TEXT PRIMARY KEY, manifest TEXT NOT NULL);
  CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, is_over INTEGER NOT NULL,
                     summary TEXT NOT NULL, record TEXT NOT NULL);
  CREATE INDEX open_runs ON runs (id) WHERE NOT is_over;
  CREATE TABLE logs (run INTEGER, number INTEGER, time REAL NOT NULL, host TEXT NOT NULL,
                     text TEXT NOT NULL, PRIMARY KEY (run, number)) WITHOUT ROWID;
  PRAGMA user_version = 1;
  COMMIT;
)";

int bind(sqlite3_stmt* statement, int index, const Json& value) {
  if (value.is_number_integer()) return ::sqlite3_bind_int64(statement, index, value);
  if (value.is_number()) return ::sqlite3_bind_double(statement, index, value);
  std::string text = value.is_string() ? value.get<std::string>() : grid::to_text(value);
  return ::sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
}

Json column(sqlite3_stmt* statement, int index) {
  switch (::sqlite3_column_type(statement, index)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return ::sqlite3_column_int64(statement, index);
    case SQLITE_FLOAT:
      return ::sqlite3_column_double(statement, index);
    default:
      const auto* text = reinterpret_cast<const char*>(::sqlite3_column_text(statement, index));
      return std::string(text, ::sqlite3_column_bytes(statement, index));
  }
}

}  // namespace

Database::Database(const std::string& path) : path_(path), connection_(nullptr, ::sqlite3_close) {
  sqlite3* connection = nullptr;
  int code = ::sqlite3_open(path.c_str(), &connection);
  connection_.reset(connection);
  check(code);
  int found = query("PRAGMA user_version")[0][0];
  if (found > state_format) {
    throw std::runtime_error(fmt::format("{} has format {}, from a later release of Granule",
                                         granule::files::in_quotes(path), found));
  }
  // Each write then survives the process at once, and no request waits for the disk.
  query("PRAGMA journal_mode = WAL");
  query("PRAGMA synchronous = NORMAL");
  if (found == 0) check(::sqlite3_exec(connection, schema, nullptr, nullptr, nullptr));
}

std::vector<Json> Database::query(const char* statement, const std::vector<Json>& values) {
  sqlite3_stmt* prepared = nullptr;
  check(::sqlite3_prepare_v2(connection_.get(), statement, -1, &prepared, nullptr));
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, ::sqlite3_finalize);
  for (int index = 1; const Json& value : values) check(bind(prepared, index++, value));

  std::vector<Json> rows;
  int code = SQLITE_OK;
  while ((code = ::sqlite3_step(prepared)) == SQLITE_ROW) {
    Json& row = rows.emplace_back();
    for (int index = 0; index < ::sqlite3_column_count(prepared); ++index)
      row.push_back(column(prepared, index));
  }
  if (code != SQLITE_DONE) check(code);
  return rows;
}

void Database::check(int code) const {
  if (code == SQLITE_OK) return;
  throw std::runtime_error(fmt::format("cannot use {}: {}", granule::files::in_quotes(path_),
                                       ::sqlite3_errmsg(connection_.get())));
}

void Database::roll_back() noexcept {
  ::sqlite3_exec(connection_.get(), "ROLLBACK TO work; RELEASE work", nullptr, nullptr, nullptr);
}

}  // namespace app::manager
