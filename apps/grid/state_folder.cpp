#include "grid/state_folder.hpp"

#include <cstdlib>

#include "common/command.hpp"
#include "common/small_file.hpp"
#include "grid/secrets.hpp"

namespace app::grid {

namespace fs = std::filesystem;

fs::path default_state_folder() {
  if (const char* base = std::getenv("XDG_STATE_HOME"); base != nullptr && base[0] == '/')
    return fs::path(base) / "granule/manager";
  if (const char* home = std::getenv("HOME"))
    return fs::path(home) / ".local/state/granule/manager";
  throw UsageError("HOME is not set, so --state is needed");
}

std::string publish_manager(const fs::path& state, Access access) {
  // A script that waits for the token must then find the address.
  bool is_new = !fs::exists(state / "token");
  access.token = is_new ? random_token() : kept_token(state / "token");
  save_secret(state / "access", to_string(access) + "\n");
  if (is_new) save_secret(state / "token", access.token);
  return access.token;
}

std::optional<Access> find_manager(const fs::path& state) {
  if (!fs::exists(state / "access")) return std::nullopt;
  return parse_access(read_whole_file(state / "access", 1));
}

}  // namespace app::grid
