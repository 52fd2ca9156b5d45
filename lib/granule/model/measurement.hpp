#pragma once

#include <granule/core/post/ledger.hpp>
#include <granule/core/session.hpp>
#include <granule/measure/report.hpp>
#include <granule/model/options.hpp>

namespace granule::detail {

/// What `run` and `Meter` share: a rank's clock and traffic from construction on, and the way in
/// which rows become a report.
class Measurement {
 public:
  Measurement(const Session& session, const RunOptions& options);
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;
  ~Measurement();

  double now() const;

  /// Collective. Adds this rank's traffic to its row. Returns all rows on the host, else none.
  std::vector<RankRow> gather_rows(RankRow row);
  /// The report for the host's rows, or an empty one if there are none.
  Report report(std::vector<RankRow> rows, double all_time, double gathering_time) const;

 private:
  Group all_;
  std::optional<double> serial_time_;
  post::Volume volume_at_start_;
  /// Set if the caller's clock has replaced it.
  std::optional<std::function<double()>> outer_clock_;
};

}  // namespace granule::detail
