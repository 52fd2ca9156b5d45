#include <algorithm>
#include <granule/measure/stopwatch.hpp>

namespace granule::measure {

Stopwatch::Scope::Scope(Stopwatch& stopwatch, std::string_view name)
    : stopwatch_(stopwatch), tally_(stopwatch.tally_of(name)) {
  ++tally_.calls;
  if (tally_.open_scopes++ == 0) tally_.opened = stopwatch_.read();
}

Stopwatch::Scope::~Scope() {
  if (--tally_.open_scopes == 0) tally_.total = total_at(tally_, stopwatch_.read());
}

Stopwatch::Reading Stopwatch::read() const {
  double now = ledger_.now();
  return {now, ledger_.seconds_at(now)};
}

Stopwatch::Tally& Stopwatch::tally_of(std::string_view name) {
  auto found = regions_.find(name);
  if (found == regions_.end()) found = regions_.emplace(name, Tally{regions_.size()}).first;
  return found->second;
}

Stopwatch::Reading Stopwatch::total_at(const Tally& tally, Reading now) {
  return {tally.total.time + (now.time - tally.opened.time),
          tally.total.interaction_time + (now.interaction_time - tally.opened.interaction_time)};
}

double Stopwatch::record(RankRow& row) const {
  Reading now = read();
  row.agent_time = now.time - start_.time;
  row.interaction_time = std::min(now.interaction_time - start_.interaction_time, row.agent_time);
  row.regions.resize(regions_.size());
  for (const auto& [name, tally] : regions_) {
    Reading total = tally.open_scopes > 0 ? total_at(tally, now) : tally.total;
    row.regions[tally.order] = {name, tally.calls, total.time, total.interaction_time};
  }
  return now.time;
}

}  // namespace granule::measure
