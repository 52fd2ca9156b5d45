#include <granule/sort/local/word_splitters.hpp>

#include <algorithm>
#include <bit>

#include <granule/sort/local/kernel.hpp>

namespace granule::sorting {
namespace {

constexpr std::uint64_t last_word = ~std::uint64_t{0};
constexpr int cell_bits_per_splitter = 3;

std::size_t longest_run(const std::vector<std::uint64_t>& sorted) {
  std::size_t longest = 1;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i] == sorted[i - longest]) ++longest;
  }
  return longest;
}

}  // namespace

WordSplitters::WordSplitters(std::span<const std::uint64_t> sorted_sample, std::size_t buckets) {
  const bool has_frequent_words = choose_splitters(sorted_sample, buckets);
  const std::size_t fullest_cell = choose_map();

  const std::vector<std::uint64_t> cells = cells_of_splitters(map_);
  first_bucket_.reserve(cells.back() + 1);
  for (std::size_t i = 0; i < count_; ++i) {
    first_bucket_.resize(cells[i] + 1, static_cast<BucketId>(i));
  }
  // Without a search, the cells' own edges stand in for the splitters.
  if (has_frequent_words || fullest_cell > 2) first_step_ = std::bit_floor(fullest_cell);
  splitters_.resize(count_ + 2 * first_step_, last_word);
}

/// Returns whether some word is frequent enough to have been given a bucket of its own.
bool WordSplitters::choose_splitters(std::span<const std::uint64_t> sorted_sample,
                                     std::size_t buckets) {
  const auto add = [&](std::uint64_t word) {
    if (splitters_.empty() || splitters_.back() < word) splitters_.push_back(word);
  };
  const auto quantile = [&](std::size_t i) {
    return sorted_sample[i * sorted_sample.size() / buckets];
  };
  bool frequent = false;
  for (std::size_t i = 1; i < buckets; ++i) {
    add(quantile(i));
    if (quantile(i) == quantile(i - 1)) {
      frequent = true;
      add(quantile(i) + 1);  // After the last word this wraps round, and is not added.
    }
  }
  count_ = splitters_.size();
  return frequent;
}

/// Picks the map that spreads the splitters best, and returns the most that share a cell.
std::size_t WordSplitters::choose_map() {
  const std::uint64_t min = splitters_.front();
  const std::uint64_t max = splitters_.back();
  WordRange gap{max, max};
  for (std::size_t i = 1; i < count_; ++i) {
    if (splitters_[i] - splitters_[i - 1] > gap.max - gap.min) {
      gap = {splitters_[i - 1], splitters_[i]};
    }
  }

  const int cell_bits = static_cast<int>(std::bit_width(count_)) + cell_bits_per_splitter;
  std::size_t best = count_ + 1;
  for (CellMap map : {CellMap{{min, max}, {max, max}, false, 0},
                      CellMap{{min, gap.min}, {gap.max, max}, false, 0},
                      CellMap{{min, max}, {max, max}, true, 0}}) {
    std::uint64_t last_cell = 0;
    words_to_cells(&max, 1, map, &last_cell);
    map.shift = std::max(static_cast<int>(std::bit_width(last_cell)) - cell_bits, 0);
    const std::size_t fullest = longest_run(cells_of_splitters(map));
    if (fullest < best) {
      best = fullest;
      map_ = map;
    }
    if (best <= 2) break;
  }
  return best;
}

std::vector<std::uint64_t> WordSplitters::cells_of_splitters(const CellMap& map) const {
  std::vector<std::uint64_t> cells(count_);
  words_to_cells(splitters_.data(), count_, map, cells.data());
  return cells;
}

void WordSplitters::classify(const std::uint64_t* words, std::size_t count,
                             BucketId* buckets) const {
  alignas(64) std::uint64_t cells[Classifier::max_batch];
  words_to_cells(words, count, map_, cells);
  const BucketId* first_bucket = first_bucket_.data();
  if (first_step_ == 0) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) buckets[i] = first_bucket[cells[i]];
    return;
  }

  // Several searches run in step, so that none waits for its own loads.
  const auto search = [&]<std::size_t Abreast>(std::size_t first) {
    std::size_t found[Abreast];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Abreast; ++i) found[i] = first_bucket[cells[first + i]];
    for (std::size_t step = first_step_; step > 0; step /= 2) {
      const std::uint64_t* probe = splitters_.data() + step - 1;
#pragma GCC unroll 8
      for (std::size_t i = 0; i < Abreast; ++i) {
        found[i] += step & (std::size_t{words[first + i] < probe[found[i]]} - 1);
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Abreast; ++i) {
      buckets[first + i] = static_cast<BucketId>(std::min(found[i], count_));
    }
  };
  std::size_t done = 0;
  for (; done + 8 <= count; done += 8) search.operator()<8>(done);
  for (; done < count; ++done) search.operator()<1>(done);
}

std::optional<std::uint64_t> WordSplitters::sole_word(std::size_t bucket) const {
  if (first_step_ == 0 || bucket == 0) return std::nullopt;
  const std::uint64_t first = splitters_[bucket - 1];
  const std::uint64_t last = bucket == count_ ? last_word : splitters_[bucket] - 1;
  return first == last ? std::optional(first) : std::nullopt;
}

}  // namespace granule::sorting
