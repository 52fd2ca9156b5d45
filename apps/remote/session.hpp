#pragma once

#include "common/options.hpp"
#include "grid/client.hpp"

namespace app::remote {

using Clock = std::chrono::steady_clock;
using grid::Json;

/// One command's talk with the manager, with the options that all of them share.
class Session {
 public:
  Session(int argc, char** argv) : argc_(argc), argv_(argv) {}

  /// Returns false if it has answered --help or --version. There may be one operand at most.
  bool parse(CommandLine command, bool takes_operand = true);
  const std::optional<std::string>& operand() const { return operand_; }
  bool wants_json() const { return wants_json_; }

  /// Repeats `calls` while the manager is too busy and, if it has answered before, while it
  /// restarts.
  void insist(const std::function<void(grid::Client&)>& calls);
  Json ask(const grid::Call& call);
  Json get(const std::string& path) { return ask({.path = path}); }
  /// The API's path of the run that the operand names, or else of the latest.
  std::string run_path();

  /// Prints `json` with --json, and otherwise `text`.
  void answer(const Json& json, std::string_view text) const;

 private:
  grid::Access find_access() const;

  int argc_;
  char** argv_;
  std::optional<std::string> operand_;
  std::string state_;
  bool wants_json_ = false;
  std::optional<grid::Client> client_;
  bool has_answered_ = false;
};

/// An option that sets `value`.
Option flag(char letter, std::string name, std::string help, bool& value);

std::string path_of(const Json& run);
bool is_over(const Json& run);

}  // namespace app::remote
