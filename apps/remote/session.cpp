#include "remote/session.hpp"

#include <fmt/format.h>

#include <climits>
#include <granule/files/file.hpp>
#include <thread>
#include <utility>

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

grid::Access Session::find_access() const {
  const char* remote = std::getenv("GRANULE_MANAGER");
  if (state_.empty() && remote != nullptr && *remote != '\0') {
    try {
      return grid::parse_access(remote);
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(fmt::format("GRANULE_MANAGER: {}", error.what()));
    }
  }
  std::string state = state_.empty() ? grid::default_state_folder().string() : state_;
  if (auto access = grid::find_manager(state)) return *access;
  throw std::runtime_error(fmt::format(
      "no manager has used {}; start 'granule manager', or give its --state", in_quotes(state)));
}

void Session::insist(const std::function<void(grid::Client&)>& calls) {
  if (!client_) client_.emplace(find_access());
  bool has_warned = false;
  for (auto deadline = Clock::now() + std::chrono::minutes(2);;) {
    try {
      calls(*client_);
      has_answered_ = true;
      return;
    } catch (const grid::Unreachable& error) {
      if (!has_answered_ || Clock::now() > deadline) throw;
      if (!std::exchange(has_warned, true))
        fmt::print(stderr, "{}; trying again for two minutes\n", error.what());
    } catch (const grid::Refused& refusal) {
      if (refusal.status != 429 || Clock::now() > deadline) throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
}

Json Session::ask(const grid::Call& call) {
  Json answer;
  insist([&](grid::Client& manager) { answer = manager.ask(call); });
  return answer;
}

std::string Session::run_path() {
  if (operand_) return path_of({{"id", parse_integer("RUN", *operand_, 1, INT_MAX)}});
  Json runs = get("/api/runs");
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
