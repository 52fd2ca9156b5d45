#pragma once

// The names under which a report is saved. Each function calls `visit(name, value)`.

#include <granule/measure/report.hpp>

namespace granule::measure {

/// Raised when a saved report would mean something else to an earlier release.
inline constexpr int report_format = 1;
inline constexpr std::string_view run_kind = "run";

void visit_summary(auto& summary, auto visit) {
  visit("ranks", summary.ranks);
  visit("agents", summary.agents);
  visit("all_time", summary.all_time);
  visit("agent_time", summary.agent_time);
  visit("interaction_time", summary.interaction_time);
  visit("longest_agent_time", summary.longest_agent_time);
  visit("longest_work_time", summary.longest_work_time);
  visit("gathering_time", summary.gathering_time);
}

/// These follow from the summary, and are saved only for the reader's convenience.
void visit_derived(const Summary& summary, auto visit) {
  visit("macro", summary.macro());
  visit("micro", summary.micro());
  visit("single_time", summary.single_time());
  visit("speedup", summary.speedup());
  visit("efficiency", summary.efficiency());
}

void visit_loss(const Loss& loss, auto visit) {
  visit("distributing", loss.distributing);
  visit("gathering", loss.gathering);
  visit("imbalance", loss.imbalance);
  visit("communication", loss.communication);
  visit("idle_host", loss.idle_host);
}

void visit_row(auto& row, auto visit) {
  visit("rank", row.rank);
  visit("is_agent", row.is_agent);
  visit("agent_time", row.agent_time);
  visit("interaction_time", row.interaction_time);
  visit("bytes_sent", row.bytes_sent);
  visit("bytes_received", row.bytes_received);
  visit("messages_sent", row.messages_sent);
  visit("messages_received", row.messages_received);
}

void visit_region(auto& region, auto visit) {
  visit("name", region.name);
  visit("calls", region.calls);
  visit("time", region.time);
  visit("interaction_time", region.interaction_time);
}

}  // namespace granule::measure
