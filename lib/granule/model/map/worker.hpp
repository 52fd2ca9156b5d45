#pragma once

#include <deque>
#include <granule/model/map/batch.hpp>
#include <granule/model/map/deputy.hpp>
#include <granule/model/map/job.hpp>

namespace granule::mapping {

/// Less work than this many seconds is not worth a letter.
inline constexpr double least_work = 20e-6;

/// What all ranks agree on before they start.
struct Terms {
  bool has_deputies;
  bool keep_going;
  bool has_journal;
};

/// What a worker did at one go.
struct Slice {
  /// Results, and then perhaps a failure.
  std::vector<Batch> batches;
  std::uint64_t count = 0;
  double seconds = 0;
};

/// The items that one rank holds, and the running of them.
class Worker {
 public:
  Worker(Job& job, int rank, const Terms& terms)
      : job_(job), framing_(job.shape.item_size), rank_(rank), terms_(terms) {}

  void take(Batch items);
  /// Takes back up to `most` of the last items that have not started. A deputy may call it.
  std::vector<Batch> surrender(std::uint64_t most = std::numeric_limits<std::int64_t>::max());
  /// Counts the items of a slice that is running.
  std::uint64_t held() const { return held_; }
  bool is_running() const { return is_running_; }

  /// Runs items of the first batch until about `seconds` have passed, or one throws.
  Slice work(Deputy& deputy, double seconds);

  /// The exception that ends the call, if it arose here.
  const std::exception_ptr& failure() const { return failure_; }
  RankRow row() const;

 private:
  void prepare();
  Slice run(Batch items, double seconds);
  void apply_for(double seconds, codec::Bytes items, codec::Writer& results);
  Batch outcome_of(const Batch& items, Docket::Kind kind, codec::Writer bytes) const;

  Job& job_;
  Framing framing_;
  int rank_;
  Terms terms_;

  std::deque<Batch> queue_;
  std::uint64_t held_ = 0;
  bool is_running_ = false;
  Claims claims_;

  // A deputy leaves these alone.
  BatchMaker maker_;
  bool is_prepared_ = false;
  double cost_ = 1;
  std::size_t last_result_bytes_ = 0;
  std::exception_ptr failure_;
  std::uint64_t items_run_ = 0;
  double running_time_ = 0;
  double preparing_time_ = 0;
};

}  // namespace granule::mapping
