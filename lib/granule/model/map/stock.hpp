#pragma once

#include <deque>
#include <granule/model/map/batch.hpp>
#include <granule/model/map/job.hpp>

namespace granule::mapping {

/// Reads the host's input in batches.
class Input {
 public:
  explicit Input(Job& job) : job_(job), total_(job.start()) {}

  /// Up to `most` items, or none at the end. A slow range gives fewer at a time.
  Batch read(std::uint64_t most);
  void restart();

  std::uint64_t position() const { return position_; }
  /// Unknown until a range that has no size ends.
  std::optional<std::uint64_t> total() const { return total_; }
  bool has_ended() const { return total_ == position_; }

 private:
  Job& job_;
  BatchMaker maker_;
  std::optional<std::uint64_t> total_;
  std::uint64_t position_ = 0;
  std::uint64_t pace_ = 1;
  std::size_t last_bytes_ = 0;
};

/// The items that the host has read or been given back, and has yet to hand out.
class Stock {
 public:
  explicit Stock(const Framing& framing) : framing_(framing) {}

  std::uint64_t count() const { return count_; }
  void add(Batch items);
  /// Up to `most` of the earliest items, and no more than a letter should hold.
  Batch take(std::uint64_t most);

 private:
  Framing framing_;
  /// In the order of the input.
  std::deque<Batch> batches_;
  std::uint64_t count_ = 0;
};

}  // namespace granule::mapping
