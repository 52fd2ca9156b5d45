#include "manager/door.hpp"

#include <fmt/format.h>

#include "console/page.hpp"
#include "grid/secrets.hpp"
#include "manager/routes.hpp"

namespace app::manager {
namespace {

/// Whether a Host header names this machine in a way that no other site's DNS can.
bool names_loopback(const std::string& header) {
  std::string name = header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                             : header.substr(0, header.find(':'));
  try {
    return name == "localhost" || is_loopback(name);
  } catch (const std::invalid_argument&) {
    return false;
  }
}

void refuse_other_sites(const Manager& manager, const Request& request) {
  std::string own = (manager.speaks_tls ? "https://" : "http://") + request.host;
  if (!request.origin.empty() && request.origin != own)
    throw HttpError(403, "pages of other sites may not call the manager");
  if (!manager.speaks_tls && !names_loopback(request.host))
    throw HttpError(403, "this manager answers only to localhost and loopback addresses");
}

struct Caller {
  Role role = Role::stranger;
  std::string host = {};
};

Caller identify(Manager& manager, const Request& request) {
  // The time that a comparison of digests takes tells nothing of the token.
  std::string digest = grid::sha256_of(request.token);
  Caller caller;
  if (digest == manager.user_token_digest) caller.role = Role::user;
  if (digest == manager.join_token_digest) caller.role = Role::joiner;

  std::scoped_lock lock(manager.mutex);
  if (caller.role == Role::stranger) caller.host = manager.hosts.name_of(digest);
  if (!caller.host.empty()) caller.role = Role::host;
  bool is_admitted = caller.role == Role::stranger
                         ? manager.strangers.admits(request.peer, Clock::now())
                         : manager.known_callers.admits(digest, Clock::now());
  if (!is_admitted) throw HttpError(429, "too many requests; slow down");
  return caller;
}

/// The parts that the route's stars match, or nothing if the route is another.
std::optional<std::vector<std::string>> match(const Route& route, const Request& request) {
  std::vector<std::string> wild;
  std::string_view rest = route.path;
  for (const std::string& part : std::span(request.path).subspan(1)) {
    std::string_view expected = rest.substr(0, rest.find('/'));
    if (rest.empty() || (expected != "*" && expected != part)) return std::nullopt;
    if (expected == "*") wild.push_back(part);
    rest.remove_prefix(std::min(expected.size() + 1, rest.size()));
  }
  return rest.empty() ? std::optional(wild) : std::nullopt;
}

/// The page holds no secret, and is the only thing that needs no token.
Response page_file(const Request& request) {
  if (request.method != "GET" && request.method != "HEAD") throw HttpError(405, "use GET");
  if (console_files().empty()) throw HttpError(404, "this manager was built without its console");
  std::string path = fmt::format("/{}", fmt::join(request.path, "/"));
  for (const PageFile& file : console_files()) {
    if (file.path == (path == "/" ? "/index.html" : path))
      return {200, std::string(file.content_type), std::string(file.bytes)};
  }
  throw HttpError(404, "there is no such page");
}

}  // namespace

Admission admit(Manager& manager, const Request& request) {
  Caller caller = identify(manager, request);
  refuse_other_sites(manager, request);
  if (request.path.front() != "api") return {page_file};
  if (caller.role == Role::stranger) throw HttpError(401, "the token is missing or wrong");

  int status = 404;
  for (std::span<const Route> routes : {host_routes(), user_routes()}) {
    for (const Route& route : routes) {
      auto wild = match(route, request);
      if (wild) status = 405;
      if (!wild || route.method != request.method) continue;
      if (route.role != caller.role) throw HttpError(403, "this token may not make that call");
      auto respond = [&manager, &route, wild, caller](const Request& whole) {
        return route.respond({manager, whole, *wild, caller.host});
      };
      return {respond, true};
    }
  }
  throw HttpError(status, "there is no such call");
}

}  // namespace app::manager
