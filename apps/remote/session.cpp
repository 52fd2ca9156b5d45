#include "remote/session.hpp"

#include <fmt/format.h>

#include <climits>
#include <granule/files/file.hpp>
#include <thread>

#include "common/command.hpp"
#include "grid/state_folder.hpp"

namespace app::remote {

using granule::files::in_quotes;

bool Session::parse(CommandLine command, bool takes_operand) {
  command.options.push_back({0, "state", "DIR", "use the manager that has this state folder",
                             [&](const std::string& folder) { state_ = folder; }});
  command.options.push_back(flag(0, "json", "answer in JSON", wants_json_));
  command.notes =
      "For a manager on another machine, set GRANULE_MANAGER to the line in the file 'access' in\n"
      "its state folder.";
  auto operands = app::parse(std::move(command), argc_, argv_);
  if (!operands) return false;
  if (operands->size() > (takes_operand ? 1U : 0U))
    throw UsageError("unexpected argument " + in_quotes(operands->back()));
  if (!operands->empty()) operand_ = operands->front();
  return true;
}

grid::Client& Session::manager() {
  if (client_) return *client_;
  const char* remote = std::getenv("GRANULE_MANAGER");
  if (state_.empty() && remote != nullptr) return client_.emplace(grid::parse_access(remote));
  std::string state = state_.empty() ? grid::default_state_folder().string() : state_;
  if (auto access = grid::find_manager(state)) return client_.emplace(*access);
  throw std::runtime_error(fmt::format(
      "no manager has used {}; start 'granule manager', or give its --state", in_quotes(state)));
}

Json Session::get_patiently(const std::string& path) {
  for (auto deadline = Clock::now() + std::chrono::seconds(30);;) {
    try {
      return manager().get(path);
    } catch (const grid::Unreachable&) {
      if (Clock::now() > deadline) throw;
    } catch (const grid::Refused& refusal) {
      if (refusal.status != 429 || Clock::now() > deadline) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

std::string Session::run_path() {
  if (operand_) return path_of({{"id", parse_integer("RUN", *operand_, 1, INT_MAX)}});
  Json runs = manager().get("/api/runs");
  if (runs.empty()) throw std::runtime_error("there is no run yet");
  return path_of(runs.front());
}

void Session::answer(const Json& json, std::string_view text) const {
  granule::files::File::standard_output().write(wants_json_ ? grid::to_text(json, 2) + "\n"
                                                            : std::string(text));
}

Option flag(char letter, std::string name, std::string help, bool& value) {
  return {letter, std::move(name), "", std::move(help), [&value](auto&) { value = true; }};
}

std::string path_of(const Json& run) { return "/api/runs/" + run.at("id").dump(); }

bool is_over(const Json& run) { return !run.at("ended").is_null(); }

}  // namespace app::remote
