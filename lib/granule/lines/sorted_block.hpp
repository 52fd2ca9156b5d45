#pragma once

#include <granule/lines/input.hpp>

namespace granule::lines {

/// Sorted lines in a spool, which can be found by their numbers.
class SortedBlock {
 public:
  /// Holds what `fill` passes to the sink that it is given.
  SortedBlock(Engine& engine, const std::function<void(const Sink&)>& fill);

  std::uint64_t size() const { return marks_.back().lines; }
  /// The lines from number `first` to `last` - 1, counted from 0.
  Text lines(std::uint64_t first, std::uint64_t last) const {
    return spool_->text().slice(start_of(first), start_of(last));
  }
  HeldText release() &&;

 private:
  std::uint64_t start_of(std::uint64_t line) const;

  char delimiter_;
  std::unique_ptr<Spool> spool_;
  std::vector<Tally> marks_;  ///< How many bytes and delimiters precede a few places, and the end.
};

}  // namespace granule::lines
