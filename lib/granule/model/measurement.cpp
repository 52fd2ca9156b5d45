#include <fmt/format.h>

#include <cmath>
#include <granule/core/post/mailbox.hpp>
#include <granule/measure/fields.hpp>
#include <granule/model/measurement.hpp>

namespace granule {

template <class Archive>
void serialize(Archive& archive, RegionTime& region, unsigned /*version*/) {
  measure::visit_region(region, [&](const char* /*name*/, auto& value) { archive & value; });
}

template <class Archive>
void serialize(Archive& archive, RankRow& row, unsigned /*version*/) {
  measure::visit_row(row, [&](const char* /*name*/, auto& value) { archive & value; });
  archive & row.regions;
}

namespace detail {

Measurement::Measurement(const Session& session, const RunOptions& options)
    : all_(session.group(post::Traffic::host)),
      serial_time_(options.serial_time),
      volume_at_start_(all_.mailbox().ledger().volume) {
  if (all_.rank() == 0 && serial_time_ && (!std::isfinite(*serial_time_) || *serial_time_ < 0)) {
    throw Error(fmt::format("serial_time is {}, which is not a number of seconds", *serial_time_));
  }
  if (options.clock) outer_clock_ = all_.mailbox().swap_clock(options.clock);
}

Measurement::~Measurement() {
  if (outer_clock_) all_.mailbox().swap_clock(std::move(*outer_clock_));
}

double Measurement::now() const { return all_.mailbox().ledger().now(); }

std::vector<RankRow> Measurement::gather_rows(RankRow row) {
  const post::Volume& volume = all_.mailbox().ledger().volume;
  row.rank = all_.rank();
  row.bytes_sent = volume.bytes_sent - volume_at_start_.bytes_sent;
  row.bytes_received = volume.bytes_received - volume_at_start_.bytes_received;
  row.messages_sent = volume.messages_sent - volume_at_start_.messages_sent;
  row.messages_received = volume.messages_received - volume_at_start_.messages_received;
  return all_.carrying(post::Traffic::closing).gather(std::move(row));
}

Report Measurement::report(std::vector<RankRow> rows, double all_time,
                           double gathering_time) const {
  if (rows.empty()) return {};
  Report report = make_report(std::move(rows), all_time, gathering_time);
  report.serial_time = serial_time_;
  return report;
}

}  // namespace detail
}  // namespace granule
