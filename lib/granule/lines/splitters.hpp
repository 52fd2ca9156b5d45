#pragma once

#include <granule/lines/sample.hpp>

namespace granule::lines {

/// Lines that divide all lines into buckets, which are numbered in the order of the output. Each
/// odd bucket is for the equals of one splitter, so it needs no sorting however large it grows.
///
/// A line finds its bucket in a tree whose nodes each look at seven bytes of its sort key, having
/// skipped what the node's splitters have in common.
class Splitters {
 public:
  /// The most that there can be.
  static constexpr std::size_t most = 4096;

  /// Picks up to `count` lines of `sample` that give buckets of about equal footprints.
  Splitters(const Order& order, Sample sample, std::size_t count);

  std::size_t bucket_count() const { return 2 * splitters_.size() + 1; }

  /// Finds the bucket of each of `lines`, which are at most a `LineScanner`'s batch.
  void classify(std::span<const std::string_view> lines, const std::string_view* short_keys,
                std::uint16_t* buckets) const;

 private:
  /// A bucket's number if it is below `first_node`, or else a node's.
  using Target = std::uint32_t;
  static constexpr Target first_node = 1 << 16;

  struct Node {
    std::uint32_t first_word = 0;
    std::uint32_t word_count = 0;  ///< 0 if short keys cannot tell its splitters apart.
    std::size_t depth = 0;         ///< Of its words.
    std::size_t skipped = 0;       ///< How many bytes before that its splitters have in common.
    std::uint32_t first = 0;       ///< The range of its splitters.
    std::uint32_t last = 0;
  };

  void pick(std::size_t count);
  Target add_node(std::uint32_t first, std::uint32_t last, std::size_t depth);
  std::optional<Target> settle_early(const Node& node, const KeyedLine& line) const;
  Target target_of(std::uint64_t own, std::size_t place) const;
  void pass_root(std::span<const std::string_view> keys, Target* targets) const;

  const Order* order_;
  Sample sample_;
  Buffer keys_;
  std::vector<KeyedLine> splitters_;
  std::vector<Node> nodes_;
  std::vector<std::uint64_t> words_;
  std::vector<Target> targets_;  ///< Two for each word: for lower words, and for its equals.
};

}  // namespace granule::lines
