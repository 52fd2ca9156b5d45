#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "grid/json.hpp"

struct sqlite3;

namespace app::manager {

using grid::Json;

/// The manager's SQLite file, with its tables. For one thread at a time.
class Database {
 public:
  /// Throws if the file is damaged, or from a later release.
  explicit Database(const std::string& path);

  /// Runs one statement. `values` fill its question marks; an object or an array goes in as JSON.
  /// Returns the rows, each as an array.
  std::vector<Json> query(const char* statement, const std::vector<Json>& values = {});

  /// All that `work` writes is kept, or none of it.
  template <class Work>
  void atomically(Work work) {
    query("SAVEPOINT work");
    try {
      work();
      query("RELEASE work");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void check(int code) const;
  void roll_back() noexcept;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace app::manager
