#include "manager/hosts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "grid/address.hpp"
#include "grid/download.hpp"
#include "grid/secrets.hpp"
#include "manager/http.hpp"
#include "manager/limits.hpp"

namespace app::manager {
namespace {

using granule::files::in_quotes;

constexpr std::chrono::seconds gathering_time{5};

grid::Machine checked(grid::Machine machine) {
  for (std::string* text : {&machine.cpu, &machine.architecture, &machine.version})
    text->resize(std::min(text->size(), limits::name_bytes));
  machine.problem.resize(std::min(machine.problem.size(), grid::largest_log_line));
  // Other hosts get the address, and pass it to MPI.
  if (machine.problem.empty() || !machine.address.empty()) grid::scope_of(machine.address);
  if (machine.version != version_number()) {
    machine.problem = fmt::format("it has Granule {}, and the manager {}",
                                  in_quotes(machine.version), version_number());
  }
  return machine;
}

}  // namespace

std::string Host::obstacle() const {
  if (!is_online) return "is offline";
  return machine.problem.empty() ? "" : "refuses runs: " + machine.problem;
}

Json Host::view() const {
  Json json = machine;
  json["name"] = name;
  json["run"] = run;
  json["last_seen"] = last_seen;
  json["state"] = !is_online ? "offline" : run ? "busy" : obstacle().empty() ? "idle" : "unfit";
  return json;
}

Hosts::Hosts(Database& database, Instant now) : database_(database), started_(now) {
  for (const Json& row : database.query("SELECT record FROM hosts")) {
    Host host = Json::parse(row[0].get<std::string>());
    host.heard = now;
    host.is_awaited = std::exchange(host.is_online, false);
    names_by_key_digest_[host.key_digest] = host.name;
    hosts_[host.name] = host;
  }
}

Host& Hosts::at(const std::string& name) {
  auto found = hosts_.find(name);
  if (found == hosts_.end()) throw HttpError(404, "there is no host " + in_quotes(name));
  return found->second;
}

std::string Hosts::name_of(const std::string& key_digest) const {
  auto found = names_by_key_digest_.find(key_digest);
  return found == names_by_key_digest_.end() ? "" : found->second;
}

std::string Hosts::join(const grid::Joining& joining) {
  if (joining.key.size() < 32) throw HttpError(400, "a key must have 32 characters or more");
  Host host{joining.name, grid::sha256_of(joining.key)};
  if (std::string known = name_of(host.key_digest); !known.empty()) return known;
  if (!grid::is_file_name(joining.name)) {
    throw HttpError(
        400, "a host's name has 1 to 200 bytes, and no slash, control character or leading dot");
  }
  if (hosts_.size() >= limits::hosts)
    throw HttpError(409, fmt::format("the manager has its limit of {} hosts", limits::hosts));

  for (int count = 2; hosts_.contains(host.name); ++count)
    host.name = fmt::format("{}-{}", joining.name, count);
  save(host);
  names_by_key_digest_[host.key_digest] = host.name;
  return (hosts_[host.name] = host).name;
}

void Hosts::forget(const std::string& name) {
  const Host& host = at(name);
  if (host.is_online || host.run) throw HttpError(409, in_quotes(name) + " is not offline");
  database_.query("DELETE FROM hosts WHERE name = ?", {name});
  names_by_key_digest_.erase(host.key_digest);
  hosts_.erase(name);
}

void Hosts::hear(Host& host, const grid::Status& status, Instant now) {
  if (status.instance.size() > limits::name_bytes) throw HttpError(400, "the instance is too long");
  bool has_changed = host.instance != status.instance || host.is_online == status.leaving;
  host.machine = checked(status.machine);
  host.instance = status.instance;
  host.last_seen = calendar_time();
  host.is_online = !status.leaving;
  host.heard = now;
  host.is_awaited = false;
  std::erase(starting_, host.name);
  if (has_changed) save(host);
}

void Hosts::notice_silence(Instant now) {
  for (auto& [name, host] : hosts_) {
    if (!(host.is_online || host.is_awaited) || now - host.heard <= grid::lease) continue;
    host.is_online = host.is_awaited = false;
    save(host);
  }
}

bool Hosts::are_gathering(Instant now) const {
  auto is_awaited = [](const auto& entry) { return entry.second.is_awaited; };
  return now - started_ < gathering_time &&
         (!starting_.empty() || std::ranges::any_of(hosts_, is_awaited));
}

void Hosts::save(const Host& host) {
  database_.query("REPLACE INTO hosts VALUES (?, ?)", {host.name, host});
}

}  // namespace app::manager
