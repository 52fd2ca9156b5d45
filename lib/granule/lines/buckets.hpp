#pragma once

#include <granule/lines/bucket_sorter.hpp>
#include <granule/lines/spool.hpp>
#include <memory>

namespace granule::lines {

/// A chunk of the input with its lines grouped by bucket, and otherwise in their first order.
struct Run {
  Text text;
  std::vector<std::uint64_t> starts;  ///< Of each bucket in `text`, and then its end.

  /// The run of buckets `first` to `last` - 1 alone.
  Run slice(std::size_t first, std::size_t last) const {
    Run part{text.slice(starts[first], starts[last]), {&starts[first], &starts[last] + 1}};
    for (std::uint64_t& start : part.starts) start -= starts[first];
    return part;
  }
};

inline void add_tallies(std::vector<Tally>& sums, const std::vector<Tally>& more) {
  for (std::size_t bucket = 0; bucket < sums.size(); ++bucket) sums[bucket] += more[bucket];
}

/// Lines that have been divided into buckets. A bucket is its part of each run, in turn.
struct Buckets {
  std::vector<Run> runs;
  std::vector<Tally> tallies;  ///< One for each bucket.
  std::size_t first = 0;       ///< The number that the splitters gave to the first bucket here.
  std::vector<std::unique_ptr<Spool>> spools;  ///< What the runs lie in, if they are kept here.

  /// Whether all the lines of a bucket have the same sort key.
  bool holds_equals(std::size_t bucket) const { return (first + bucket) % 2 == 1; }

  Text text_of(std::size_t bucket) const {
    Text text;
    for (const Run& run : runs) {
      text.append(run.text.slice(run.starts[bucket], run.starts[bucket + 1]));
    }
    return text;
  }
};

}  // namespace granule::lines
