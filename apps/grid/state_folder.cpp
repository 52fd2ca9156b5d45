#include "grid/state_folder.hpp"

#include <cstdlib>
#include <granule/files/file.hpp>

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
  try {
    return parse_access(read_whole_file(state / "access", 1));
  } catch (const std::invalid_argument&) {
    throw std::runtime_error(granule::files::in_quotes((state / "access").string()) +
                             " is damaged; delete it, and start the manager again");
  }
}

}  // namespace app::grid
