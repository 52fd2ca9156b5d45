// What hosts ask of the manager.

#include <algorithm>
#include <array>

#include "manager/routes.hpp"

namespace app::manager {
namespace {

Response join(const Call& call) {
  grid::Joining joining = call.body();
  auto lock = call.lock();
  joining.name = call.manager.hosts.join(joining);
  return json_response(joining);
}

Response orders(const Call& call) {
  Manager& manager = call.manager;
  std::int64_t known = call.request.number("after", 0);
  auto lock = call.lock();
  manager.wait(lock, call.request.stop, grid::longest_poll, [&] {
    auto host = manager.hosts.all().find(call.host);
    return host == manager.hosts.all().end() || manager.runs.version_for(host->second) != known;
  });
  return json_response(manager.runs.orders_for(manager.hosts.at(call.host)));
}

Response status(const Call& call) {
  Manager& manager = call.manager;
  grid::Status status = call.body();
  auto lock = call.lock();
  Host& host = manager.hosts.at(call.host);
  bool is_routine = host.is_online && !host.run;
  Instant now = Clock::now();
  manager.hosts.hear(host, status, now);
  manager.runs.hear(host, std::move(status.run), now);
  if (!is_routine) manager.wake_waiters();
  return no_content();
}

Response probe(const Call& call) {
  std::size_t bytes = std::min<std::size_t>(call.request.number("bytes", 0), grid::largest_body);
  return {200, "application/octet-stream", std::string(bytes, '\0')};
}

Response served(const Call& call) {
  return {.content_type = "application/octet-stream",
          .file = call.manager.code_server.path_of(call.wild[0])};
}

Response put_preview(const Call& call) {
  auto lock = call.lock();
  Manager& manager = call.manager;
  const Run& run = manager.runs.run_of(manager.hosts.at(call.host), call.run_id());
  manager.runs.show(run.id, call.request.body);
  manager.wake_waiters();
  return no_content();
}

Response put_piece(const Call& call) {
  Manager& manager = call.manager;
  const std::string& name = call.wild[1];
  {
    auto lock = call.lock();
    const Run& run = manager.runs.run_of(manager.hosts.at(call.host), call.run_id());
    manager.runs.admit_file(run.id, name);
  }
  const Request& request = call.request;
  manager.archive.add_piece(call.run_id(), name, request.number("offset", 0),
                            request.number("size", std::ssize(request.body)), request.body);
  return no_content();
}

constexpr auto routes_of_hosts = std::to_array<Route>({
    {"POST", "host/join", join, Role::joiner},
    {"GET", "host/orders", orders, Role::host},
    {"POST", "host/status", status, Role::host},
    {"GET", "host/probe", probe, Role::host},
    {"GET", "host/served/*", served, Role::host},
    {"PUT", "host/runs/*/preview", put_preview, Role::host},
    {"PUT", "host/runs/*/files/*", put_piece, Role::host},
});

}  // namespace

std::span<const Route> host_routes() { return routes_of_hosts; }

}  // namespace app::manager
