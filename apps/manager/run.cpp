#include "manager/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <granule/core/error.hpp>
#include <granule/files/file.hpp>
#include <granule/measure/stream_report.hpp>

namespace app::manager {
namespace {

using granule::files::in_quotes;
using grid::Phase;

/// Enough for MPI to start over links of half a second.
constexpr std::chrono::seconds time_to_connect{60};
/// For the host at fault to speak up, after another has seen the job fall apart.
constexpr std::chrono::seconds time_to_explain{3};
constexpr std::chrono::seconds time_to_let_go{2};
/// For the hosts of a queued run to come back from a restart, or from a break in the network.
constexpr std::chrono::minutes time_to_come_back{2};

/// How the run has lost this member's host, or "".
std::string loss_of(const Member& member, const Host& host, Instant now) {
  if (member.phase == Phase::ended) return "";
  if (host.instance != member.instance) return "was restarted";
  if (now - host.heard > grid::lease) {
    return fmt::format("has died or is cut off: nothing was heard from it for {} s",
                       grid::lease.count());
  }
  return host.is_online || host.is_awaited ? "" : "has shut down";
}

}  // namespace

std::vector<std::string> Run::host_names() const {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.peer.name);
  return names;
}

std::optional<int> Run::rank_of(const std::string& host) const {
  auto found = std::ranges::find(members, host, [](const Member& each) { return each.peer.name; });
  return found == members.end() ? std::nullopt : std::optional<int>(found - members.begin());
}

std::optional<grid::RunOrder> Run::order_for(int rank) const {
  if (outcome || is_over()) return std::nullopt;
  grid::RunOrder order{id, attempt, grid::Step::launch, rank, {}, {}, ticket};
  if (state == State::preparing) order.step = grid::Step::prepare;
  if (is_asked_to_stop) order.step = grid::Step::stop;
  for (const Member& member : members) order.hosts.push_back(member.peer);
  for (const PipelineStage& stage : pipeline.stages) order.stages.push_back(stage.order);
  return order;
}

void Run::wait(const Placement& placement, Instant now) {
  message = setback.empty() ? "" : setback + "; now ";
  if (placement.problems.empty()) {
    message += placement.wait;
    since = now;
  } else if (now - since < time_to_come_back) {
    message += "waiting for hosts to come back: " + describe(placement.problems);
  } else {
    end(State::failed, message + describe(placement.problems), now);
  }
}

void Run::start(const Placement& placement, const Hosts& hosts, Instant now) {
  for (const std::string& name : placement.hosts) {
    const Host& host = hosts.all().at(name);
    members.push_back({{name, host.machine.address}, host.instance});
  }
  for (std::size_t index = 0; index < pipeline.stages.size(); ++index)
    pipeline.stages[index].order.rank = placement.ranks[index];
  message.clear();
  news.push_back(fmt::format("attempt {} is on {}", attempt, fmt::join(placement.hosts, ", ")));
  enter(State::preparing, now);
}

void Run::hear(int rank, grid::RunStatus status, Instant now) {
  Member& member = members[rank];
  if (status.progress && status.progress->stages.size() == pipeline.stages.size())
    live.add(rank, std::move(*status.progress));
  // A host that has ended has done its part, whatever becomes of it.
  if (outcome || member.phase == Phase::ended || status.phase < member.phase) return;
  member.phase = status.phase;
  if (status.phase == Phase::failed) return blame(member, status, now);
  if (rank == 0 && ticket.is_null()) ticket = std::move(status.ticket);
  if (rank == 0 && status.phase == Phase::ended) take_report(member, status.report, now);
  if (is_troubled || outcome) return;

  if (state == State::preparing && all_have_reached(Phase::ready)) enter(State::connecting, now);
  if (state == State::connecting && all_have_reached(Phase::running)) {
    started = calendar_time();
    enter(State::running, now);
  }
  if (all_have_reached(Phase::ended)) {
    for (Member& each : members) each.has_let_go = true;
    end(report.value("stopped", false) ? State::stopped : State::done, "", now);
  }
}

void Run::blame(const Member& member, const grid::RunStatus& status, Instant now) {
  std::string why = fmt::format("on the host {}: {}", in_quotes(member.peer.name),
                                status.message.substr(0, grid::largest_log_line));
  if (status.fault == grid::Fault::pipeline) return end(State::failed, why, now);
  if (status.fault == grid::Fault::host) return fail_or_retry(why, now);
  if (std::exchange(is_troubled, true)) return;
  message = why;
  since = now;
}

void Run::take_report(const Member& member, const Json& sent, Instant now) {
  try {
    report = Json::parse(granule::to_json(granule::stream_report_from_json(grid::to_text(sent))));
  } catch (const granule::Error& error) {
    end(State::failed,
        fmt::format("the host {} sent a bad report: {}", in_quotes(member.peer.name), error.what()),
        now);
  }
}

void Run::watch(const Hosts& hosts, Instant now) {
  if (!outcome && state != State::queued && !is_over()) watch_attempt(hosts, now);
  if (!outcome) return;
  auto is_clear = [&](const Member& member) {
    return member.has_let_go || !hosts.all().at(member.peer.name).is_online;
  };
  if (std::ranges::all_of(members, is_clear) || now - since > time_to_let_go) conclude(now);
}

void Run::watch_attempt(const Hosts& hosts, Instant now) {
  bool all_have_spoken = true;
  std::vector<std::string> unconnected;
  for (const Member& member : members) {
    const Host& host = hosts.all().at(member.peer.name);
    if (std::string loss = loss_of(member, host, now); !loss.empty())
      return fail_or_retry(fmt::format("the host {} {}", in_quotes(host.name), loss), now);
    all_have_spoken &= member.phase >= Phase::ended || host.heard > since + time_to_explain;
    if (member.phase < Phase::running)
      unconnected.push_back(fmt::format("{} ({})", in_quotes(host.name), member.peer.address));
  }
  if (is_troubled && all_have_spoken) return fail_or_retry(message, now);
  if (state == State::connecting && now - since > time_to_connect) {
    fail_or_retry(fmt::format("MPI has not connected {} within {} s; is a firewall between them?",
                              fmt::join(unconnected, ", "), time_to_connect.count()),
                  now);
  }
}

void Run::stop(bool by_force, Instant now) {
  if (is_over() || (outcome && outcome != State::queued)) return;
  bool can_finish = (state == State::running || state == State::stopping) && !outcome;
  is_asked_to_stop = true;
  if (!can_finish) return end(State::stopped, "stopped before it ran", now);
  if (by_force) return end(State::stopped, "stopped by force", now);
  enter(State::stopping, now);
}

void Run::fail_or_retry(const std::string& why, Instant now) {
  end(attempt <= pipeline.retries && !is_asked_to_stop ? State::queued : State::failed, why, now);
}

void Run::end(State next, const std::string& why, Instant now) {
  outcome = next;
  message = why;
  if (!message.empty()) news.push_back(message);
  state = State::stopping;
  since = now;
}

void Run::conclude(Instant now) {
  enter(*std::exchange(outcome, std::nullopt), now);
  is_troubled = false;
  ticket = nullptr;
  if (state == State::queued) {
    ++attempt;
    setback = message;
    members.clear();
    started.reset();
    report = nullptr;
    live = {};
    return;
  }
  ended = calendar_time();
  totals = live.view(pipeline, host_names(), true);
  if (!totals.is_null() && !report.is_null() && report["bottleneck"] < pipeline.stages.size())
    totals["bottleneck"] = report["bottleneck"];
}

bool Run::all_have_reached(Phase phase) const {
  return std::ranges::all_of(members, [&](const Member& member) { return member.phase >= phase; });
}

void Run::enter(State next, Instant now) {
  if (std::exchange(state, next) == next) return;
  news.push_back(Json(next));
  since = now;
}

Json Run::summary() const {
  Json placement = Json::array();
  for (const PipelineStage& stage : pipeline.stages) {
    if (!members.empty()) placement.push_back(members[stage.order.rank].peer.name);
  }
  return {{"id", id},
          {"name", pipeline.name},
          {"attempt", attempt},
          {"state", state},
          {"message", message},
          {"submitted", submitted},
          {"started", started},
          {"ended", ended},
          {"hosts", host_names()},
          {"placement", placement},
          {"has_report", !report.is_null()}};
}

}  // namespace app::manager
