#pragma once

#include <granule/lines/buckets.hpp>
#include <granule/lines/splitters.hpp>

namespace granule::lines {

/// Turns chunks of text into runs, on one thread.
class Partitioner {
 public:
  Partitioner(const Order& order, const Splitters& splitters, Spool& spool)
      : order_(&order), splitters_(&splitters), spool_(&spool), totals_(splitters.bucket_count()) {}

  /// Groups the whole lines from `begin` to `end` by bucket: where they lie if they are spooled
  /// already, or else in the spool.
  Run partition(const Text& text, std::uint64_t begin, std::uint64_t end);
  /// The same for one line that is longer than a chunk. It is in memory only once, and only now.
  Run store_line(const Text& text, std::uint64_t begin, std::uint64_t end);

  /// Completes the runs, once no thread partitions any more.
  void finish() const;

  /// What has gone to each bucket.
  const std::vector<Tally>& totals() const { return totals_; }

 private:
  void overwrite(Extent extent, std::string_view bytes);
  Run plan(std::string_view chunk, std::uint16_t* buckets);
  void scatter(std::string_view chunk, const std::uint16_t* buckets, const Run& run,
               char* place) const;

  const Order* order_;
  const Splitters* splitters_;
  Spool* spool_;
  std::vector<Tally> totals_;
  std::vector<std::pair<Extent, std::string>> postponed_;
  Buffer input_;
  Buffer keys_;
  Buffer buckets_;
  Buffer output_;
};

}  // namespace granule::lines
