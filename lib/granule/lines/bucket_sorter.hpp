#pragma once

#include <granule/lines/buffer.hpp>
#include <granule/lines/order.hpp>

namespace granule::lines {

/// An amount of text.
struct Tally {
  std::uint64_t bytes = 0;  ///< With the delimiters.
  std::uint64_t lines = 0;

  Tally& operator+=(const Tally& other) {
    bytes += other.bytes;
    lines += other.lines;
    return *this;
  }
};

/// The most memory that lines take up while a `BucketSorter` sorts them, their own included.
std::uint64_t footprint(const Order& order, Tally tally);

/// Sorts as many lines as fit in the cache, on one thread. It sorts words that each hold a few
/// bytes of a sort key and the number of its line, and then each run of ties by the next bytes.
class BucketSorter {
 public:
  explicit BucketSorter(const Order& order) : order_(&order) {}

  /// Sorts the lines of padded `slices`, which add up to `tally`, and which must outlive the
  /// result.
  void sort(std::span<const std::string_view> slices, Tally tally);

  /// The line with the `index`th lowest sort key.
  std::string_view operator[](std::size_t index) const { return lines_[number_in(words_[index])]; }

  /// Writes the lines as they are to be output, to a padded place, and returns their end.
  char* write(char* out) const;

 private:
  /// Words whose keys agree in their first `depth` bytes.
  struct Ties {
    std::uint32_t first;
    std::uint32_t count;
    std::size_t depth;
  };

  std::size_t number_in(std::uint64_t word) const { return word & number_mask_; }
  std::string_view key_of(std::uint64_t word) const { return keys_[number_in(word)]; }

  void index(std::span<const std::string_view> slices, Tally tally);
  void refine(Ties ties);
  void split(Ties ties, std::uint64_t differences);
  std::size_t skip_shared_bytes(std::span<const std::uint64_t> words, std::size_t depth,
                                std::size_t shortest) const;
  bool precedes(std::uint64_t left, std::uint64_t right, std::size_t depth) const;

  const Order* order_;
  Buffer memory_;  ///< Holds all the arrays below.
  std::size_t count_ = 0;
  std::uint64_t number_mask_ = 0;
  std::uint64_t* words_ = nullptr;
  std::uint64_t* next_bytes_ = nullptr;
  std::string_view* lines_ = nullptr;
  std::string_view* keys_ = nullptr;
  Ties* pending_ = nullptr;
  std::size_t pending_count_ = 0;
};

}  // namespace granule::lines
