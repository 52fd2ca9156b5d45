#pragma once

#include <string>
#include <string_view>

#include "common/options.hpp"

namespace app {

/// --report[=FILE]: prints a report on standard error, or saves it as JSON.
class ReportFlag {
 public:
  /// The option, which refers to this object.
  Option option();
  /// Whether the user asked for a report in either form.
  bool wanted() const { return print_ || !path_.empty(); }
  /// FILE, or "".
  const std::string& path() const { return path_; }
  /// Throws if FILE cannot be written. Call it before the work, on the rank that will deliver.
  void check() const;
  /// Prints `text` or saves `json`, as asked. Call it on one rank.
  void deliver(std::string_view text, std::string_view json) const;

 private:
  bool print_ = false;
  std::string path_;
};

}  // namespace app
