#pragma once

#include <span>

#include "manager/http.hpp"
#include "manager/manager.hpp"

namespace app::manager {

/// A request whose token has been checked.
struct Call {
  Manager& manager;
  const Request& request;
  /// The parts of the path that the route's stars matched.
  std::vector<std::string> wild;
  /// The name of the host that calls, if one does.
  std::string host;

  Json body() const {
    return request.body.empty() ? Json::object() : grid::parse_json(request.body);
  }
  std::int64_t run_id() const { return to_number(wild.at(0)); }
  std::unique_lock<std::mutex> lock() const { return std::unique_lock(manager.mutex); }
};

/// Whose token a route needs.
enum class Role : std::uint8_t { stranger, joiner, host, user };

struct Route {
  std::string_view method;
  /// After "/api/". A star matches any one part.
  std::string_view path;
  Response (*respond)(const Call& call);
  Role role = Role::user;
};

std::span<const Route> user_routes();
std::span<const Route> host_routes();

inline Response json_response(const Json& json, int status = 200) {
  return {status, "application/json", grid::to_text(json)};
}

inline Response no_content() { return {204}; }

}  // namespace app::manager
