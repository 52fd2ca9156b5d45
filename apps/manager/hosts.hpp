#pragma once

#include <map>

#include "grid/protocol.hpp"
#include "manager/clock.hpp"
#include "manager/database.hpp"

namespace app::manager {

struct Host {
  std::string name;
  /// The key itself is never stored.
  std::string key_digest;
  std::string instance;
  grid::Machine machine;
  double last_seen = 0;
  bool is_online = false;

  // Not stored.
  /// Its last status, or else the manager's start.
  Instant heard = {};
  /// It should be online, but has not been heard since the manager started.
  bool is_awaited = false;
  /// The run that it works for.
  std::optional<std::int64_t> run = {};

  /// Why it cannot take a run, even once it is idle; or "".
  std::string obstacle() const;
  /// As the API shows it.
  Json view() const;
};
GRANULE_JSON(Host, name, key_digest, instance, machine, last_seen, is_online)

/// The machines that have joined.
class Hosts {
 public:
  Hosts(Database& database, Instant now);

  std::map<std::string, Host>& all() { return hosts_; }
  const std::map<std::string, Host>& all() const { return hosts_; }
  /// Throws `HttpError` if there is none.
  Host& at(const std::string& name);
  /// The name of the host whose key has this SHA-256, or "".
  std::string name_of(const std::string& key_digest) const;

  /// Returns the name that the host gets.
  std::string join(const grid::Joining& joining);
  void forget(const std::string& name);
  void hear(Host& host, const grid::Status& status, Instant now);
  /// Marks as offline the hosts whose lease has run out.
  void notice_silence(Instant now);

  /// Notes that a host with this name is being started.
  void await(const std::string& name) { starting_.push_back(name); }
  /// Whether hosts may still be coming back after the manager's start. Runs wait for that.
  bool are_gathering(Instant now) const;

 private:
  void save(const Host& host);

  Database& database_;
  Instant started_;
  std::map<std::string, Host> hosts_;
  std::map<std::string, std::string> names_by_key_digest_;
  std::vector<std::string> starting_;
};

}  // namespace app::manager
