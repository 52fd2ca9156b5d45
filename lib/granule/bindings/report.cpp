#include <granule/bindings/report.hpp>

namespace granule::bindings {
namespace {

char* copy_of(const std::string& text) {
  char* copy = new char[text.size() + 1];
  std::memcpy(copy, text.c_str(), text.size() + 1);
  return copy;
}

}  // namespace

void clear(granule_report* into) {
  if (into != nullptr) *into = {};
}

void fill(granule_report* into, const Report& report) {
  if (into == nullptr) return;
  *into = {.ranks = report.ranks,
           .agents = report.agents,
           .all_time = report.all_time,
           .agent_time = report.agent_time,
           .interaction_time = report.interaction_time,
           .macro = report.macro(),
           .micro = report.micro(),
           .speedup = report.speedup(),
           .efficiency = report.efficiency(),
           .text = copy_of(to_string(report))};
  into->json = copy_of(to_json(report));
}

}  // namespace granule::bindings

void granule_report_free(granule_report* report) {
  if (report == nullptr) return;
  delete[] std::exchange(report->text, nullptr);
  delete[] std::exchange(report->json, nullptr);
}
