#include "manager/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <granule/files/file.hpp>

namespace app::manager {
namespace {

using granule::files::in_quotes;
using HostList = std::vector<const Host*>;

/// Hosts on the manager's loopback reach each other, and no other machine.
bool can_reach(const Host& one, const Host& other) {
  auto is_local = [](const Host& host) {
    return grid::scope_of(host.machine.address) == grid::Scope::loopback;
  };
  return is_local(one) == is_local(other);
}

/// Why `host` cannot be in a run that has `first` already, or "".
std::string objection(const Host& host, const Pipeline& pipeline, const Host* first) {
  if (std::string obstacle = host.obstacle(); !obstacle.empty()) return obstacle;
  if (!pipeline.architecture.empty() && host.machine.architecture != pipeline.architecture) {
    return fmt::format("has the architecture {}, and the stages {}",
                       in_quotes(host.machine.architecture), in_quotes(pipeline.architecture));
  }
  if (first != nullptr && !can_reach(host, *first))
    return fmt::format("cannot reach {}: one has a loopback address", in_quotes(first->name));
  return "";
}

double spare_power(const Host* host) {
  const grid::Machine& machine = host->machine;
  return std::max(machine.clock_mhz, 1.0) * (1 - std::clamp(machine.load, 0.0, 0.9));
}

class Placer {
 public:
  Placer(const Pipeline& pipeline, const std::map<std::string, Host>& hosts,
         const std::set<std::string>& promised)
      : pipeline_(pipeline), hosts_(hosts), promised_(promised) {}

  Placement place(bool is_retry) {
    for (const PipelineStage& stage : pipeline_.stages) take_named(stage.host, is_retry);
    if (!result_.problems.empty() || !result_.wait.empty()) return result_;
    HostList idle = idle_hosts();
    if (first_ == nullptr) return result_;

    std::size_t used = std::min<std::size_t>(idle.size(), std::ranges::count(homes_, nullptr));
    // In a fixed order, so that a run that is repeated finds its data where it was.
    HostList fresh(idle.begin(), idle.begin() + static_cast<std::ptrdiff_t>(used));
    std::ranges::sort(fresh, {}, &Host::name);
    spread_over(fresh);
    for (const Host* home : homes_) result_.ranks.push_back(rank_of(home->name));
    idle.resize(std::min<std::size_t>(idle.size(), used + pipeline_.spares));
    for (const Host* host : idle) rank_of(host->name);
    return result_;
  }

 private:
  bool is_busy(const Host& host) const { return host.run || promised_.contains(host.name); }

  void take_named(const std::string& name, bool is_retry) {
    int index = static_cast<int>(homes_.size());
    homes_.push_back(nullptr);
    if (name.empty()) return;
    auto found = hosts_.find(name);
    std::string why =
        found == hosts_.end() ? "has not joined" : objection(found->second, pipeline_, first_);
    if (why.empty()) {
      homes_.back() = &found->second;
      if (first_ == nullptr) first_ = homes_.back();
      if (is_busy(found->second)) result_.wait = "waiting for the host " + in_quotes(name);
    } else if (!is_retry) {
      result_.problems.push_back({index, fmt::format("the host {} {}", in_quotes(name), why)});
    }
  }

  /// Those that no stage names, best first. Says why, if the run is left with no host at all.
  HostList idle_hosts() {
    HostList idle;
    std::string why_none = "no host has joined";
    bool some_are_busy = false;
    for (const auto& [name, host] : hosts_) {
      if (std::string why = objection(host, pipeline_, first_); !why.empty()) {
        why_none = fmt::format("no host can run it; {} {}", in_quotes(name), why);
      } else if (is_busy(host)) {
        some_are_busy = true;
      } else if (std::ranges::count(homes_, &host) == 0) {
        idle.push_back(&host);
      }
    }
    std::ranges::sort(idle, {},
                      [](const Host* host) { return std::pair(-spare_power(host), host->name); });
    if (first_ == nullptr && !idle.empty()) first_ = idle.front();
    std::erase_if(idle, [&](const Host* host) { return !can_reach(*host, *first_); });
    if (first_ == nullptr && some_are_busy) result_.wait = "waiting for an idle host";
    if (first_ == nullptr && !some_are_busy) result_.problems.push_back({{}, why_none});
    return idle;
  }

  /// Gives the stages that have no home yet consecutive shares of `fresh`. With no fresh host, each
  /// joins the stage before it.
  void spread_over(const HostList& fresh) {
    std::size_t gaps = std::max<std::size_t>(std::ranges::count(homes_, nullptr), 2) - 1;
    const Host* before = first_;
    for (std::size_t placed = 0; const Host*& home : homes_) {
      if (home == nullptr)
        home = fresh.empty() ? before : fresh[(placed++ * (fresh.size() - 1) + gaps - 1) / gaps];
      before = home;
    }
  }

  int rank_of(const std::string& name) {
    if (std::ranges::count(result_.hosts, name) == 0) result_.hosts.push_back(name);
    return static_cast<int>(std::ranges::find(result_.hosts, name) - result_.hosts.begin());
  }

  const Pipeline& pipeline_;
  const std::map<std::string, Host>& hosts_;
  const std::set<std::string>& promised_;
  /// For each stage; null while it has none.
  HostList homes_;
  const Host* first_ = nullptr;
  Placement result_;
};

}  // namespace

Placement place(const Pipeline& pipeline, const std::map<std::string, Host>& hosts,
                const std::set<std::string>& promised, bool is_retry) {
  return Placer(pipeline, hosts, promised).place(is_retry);
}

}  // namespace app::manager
