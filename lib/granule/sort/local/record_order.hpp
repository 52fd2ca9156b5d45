// The order of a caller's records with their type erased, so that the kernels are compiled once.
// Each call covers many records, which makes its cost vanish.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace granule::sorting {

class Kernel;

using BucketId = std::uint16_t;

/// Records that lie one after another.
struct Records {
  std::byte* data = nullptr;
  std::size_t count = 0;
};

enum class Trend { never_falls, never_rises, falls };

/// Reports a comparator that has contradicted itself.
[[noreturn]] void throw_inconsistent_order();

class RecordOrder {
 public:
  explicit RecordOrder(std::size_t size) : record_size(size) {}
  virtual ~RecordOrder() = default;

  /// The kernel that suits this order. It refers to the order, which must outlive it.
  virtual std::unique_ptr<Kernel> kernel() const = 0;

  /// Whether the keys are single words, which radix passes sort for the cost of a few comparisons.
  virtual bool decided_by_one_word() const { return false; }

  virtual bool less(const std::byte* a, const std::byte* b) const = 0;

  /// How many of `sorted` are less than `pivot` or, `with_ties`, not greater.
  virtual std::size_t count_before(Records sorted, const std::byte* pivot,
                                   bool with_ties) const = 0;

  /// How many of the first `count` records of a merge come from `a`.
  virtual std::size_t merge_cut(Records a, Records b, std::size_t count) const = 0;

  /// Merges stably into `out`, which overlaps neither run.
  virtual void merge(Records a, Records b, std::byte* out) const = 0;

  /// The length of the longest prefix that follows the trend.
  virtual std::size_t run_length(Records records, Trend trend) const = 0;

  /// Given that all keys agree in `depth` words and have more, returns as many or more of which
  /// that is true.
  virtual std::size_t skip_shared_words(Records /*records*/, std::size_t depth) const {
    return depth;
  }

  const std::size_t record_size;
};

/// How the words of a key are to be read.
struct KeyFormat {
  /// What a record is, if it is nothing but a number of 4 or 8 bytes.
  enum class Number { none, natural, integer, real };

  std::size_t words = 0;  ///< 0 for text, whose words say whether more follow.
  bool descending = false;
  Number number = Number::none;
};

/// An order that the keys' words decide.
class WordOrder : public RecordOrder {
 public:
  WordOrder(std::size_t size, KeyFormat key_format) : RecordOrder(size), format(key_format) {}
  std::unique_ptr<Kernel> kernel() const final;
  bool decided_by_one_word() const final { return format.words == 1; }

  /// Writes word number `depth` of each record's key.
  virtual void load(Records records, std::size_t depth, std::uint64_t* words) const = 0;

  const KeyFormat format;
};

/// An order that only a comparator knows.
class ComparisonOrder : public RecordOrder {
 public:
  using RecordOrder::RecordOrder;
  std::unique_ptr<Kernel> kernel() const final;

  /// Writes how many splitters are less than each record. They form a complete search `tree`, with
  /// the children of node i at 2i and 2i + 1, and nothing at 0.
  virtual void classify(Records records, Records tree, BucketId* leaves) const = 0;

  /// Doubles those numbers, and adds one where a record equals the next of the sorted `splitters`.
  virtual void mark_ties(Records records, Records splitters, BucketId* buckets) const = 0;

  /// Sorts stably with the help of a `spare` of the same size.
  virtual void sort(Records records, std::byte* spare) const = 0;
};

}  // namespace granule::sorting
