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

  grid::Client& manager();
  /// Like `manager().get`, but waits out a restart of the manager.
  Json get_patiently(const std::string& path);
  /// The API's path of the run that the operand names, or else of the latest.
  std::string run_path();

  /// Prints `json` with --json, and otherwise `text`.
  void answer(const Json& json, std::string_view text) const;

 private:
  int argc_;
  char** argv_;
  std::optional<std::string> operand_;
  std::string state_;
  bool wants_json_ = false;
  std::optional<grid::Client> client_;
};

/// An option that sets `value`.
Option flag(char letter, std::string name, std::string help, bool& value);

std::string path_of(const Json& run);
bool is_over(const Json& run);

}  // namespace app::remote
