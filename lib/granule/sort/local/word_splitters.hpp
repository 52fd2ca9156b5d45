// Finds a word's bucket with a table look-up, whatever the distribution of the words.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <granule/sort/local/word_maps.hpp>

namespace granule::sorting {

/// The splitters are a sample's quantiles. A word's cell leads to the first splitter that could
/// matter, and a binary search covers the splitters in that cell: no step at all for a smooth
/// distribution, and a full search for the worst.
class WordSplitters {
 public:
  WordSplitters(std::span<const std::uint64_t> sorted_sample, std::size_t buckets);

  std::size_t buckets() const { return count_ + 1; }

  /// Takes at most `Classifier::max_batch` words.
  void classify(const std::uint64_t* words, std::size_t count, BucketId* buckets) const;

  /// The one word that a bucket can hold, if there is only one.
  std::optional<std::uint64_t> sole_word(std::size_t bucket) const;

 private:
  bool choose_splitters(std::span<const std::uint64_t> sorted_sample, std::size_t buckets);
  std::size_t choose_map();
  std::vector<std::uint64_t> cells_of_splitters(const CellMap& map) const;

  std::vector<std::uint64_t> splitters_;  // Each begins a bucket. Padded for the search.
  std::size_t count_ = 0;
  CellMap map_{};
  std::vector<BucketId> first_bucket_;  // For each cell.
  std::size_t first_step_ = 0;
};

}  // namespace granule::sorting
