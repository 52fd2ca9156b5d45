// Sorting by the words of keys. Bare numbers are sorted as their words. Other records stay where
// they are while small tags are sorted, and then move once.
#include <algorithm>
#include <bit>

#include <granule/sort/local/kernel.hpp>
#include <granule/sort/local/key.hpp>
#include <granule/sort/local/record_size.hpp>
#include <granule/sort/local/scratch.hpp>
#include <granule/sort/local/word_splitters.hpp>

namespace granule::sorting {
namespace {

void load_words(const WordOrder& order, Records records, std::size_t depth, Word* words) {
  if (order.format.number == KeyFormat::Number::none) {
    order.load(records, depth, words);
  } else {
    numbers_to_words(records, order.record_size, order.format, words);
  }
}

/// The depth of keys that all have `word` at `depth`.
std::size_t depth_after(KeyFormat format, std::size_t depth, Word word) {
  const bool more = format.words == 0 ? ((format.descending ? ~word : word) & 255) == text_continues
                                      : depth + 1 < format.words;
  return more ? depth + 1 : settled;
}

class WordClassifier final : public Classifier {
 public:
  WordClassifier(const WordOrder& order, std::size_t depth, WordSplitters splitters)
      : order_(order), depth_(depth), splitters_(std::move(splitters)) {}

  std::size_t buckets() const override { return splitters_.buckets(); }

  void classify(Records batch, BucketId* buckets) const override {
    alignas(64) Word words[max_batch];
    load_words(order_, batch, depth_, words);
    splitters_.classify(words, batch.count, buckets);
  }

  std::size_t depth(std::size_t bucket) const override {
    const auto word = splitters_.sole_word(bucket);
    return word ? depth_after(order_.format, depth_, *word) : depth_;
  }

 private:
  const WordOrder& order_;
  std::size_t depth_;
  WordSplitters splitters_;
};

class WordKernel final : public Kernel {
 public:
  explicit WordKernel(const WordOrder& order) : order_(order), size_(order.record_size) {}

  std::size_t bucket_size() const override {
    return std::clamp<std::size_t>((std::size_t{256} << 10) / size_, 1, std::size_t{1} << 14);
  }

  std::size_t finish_limit() const override { return std::max<std::size_t>(8 * bucket_size(), 64); }

  std::unique_ptr<Classifier> fit(std::span<const std::byte> sample, std::size_t depth,
                                  std::size_t buckets) override {
    const std::size_t count = sample.size() / size_;
    Word* words = words_.reserve<Word>(count);
    load_words(order_, {staged_.hold(sample), count}, depth, words);
    words = sort_words(words, spare_.reserve<Word>(count), count, range_of(words, count));
    return std::make_unique<WordClassifier>(order_, depth, WordSplitters({words, count}, buckets));
  }

  void finish(Task task, std::vector<Task>& unfinished) override {
    Word* words = words_.reserve<Word>(task.records.count);
    if (order_.format.number != KeyFormat::Number::none && sort_numbers(task.records, words))
      return;
    while (task.depth != settled) {
      load_words(order_, task.records, task.depth, words);
      const WordRange range = range_of(words, task.records.count);
      if (range.min != range.max) return sort_by_tags(task, words, range, unfinished);
      task.depth = depth_after(order_.format, task.depth, range.min);
      if (task.depth != settled) task.depth = order_.skip_shared_words(task.records, task.depth);
    }
  }

 private:
  /// Fails, having written nothing, if the words cannot give the numbers back.
  bool sort_numbers(Records out, Word* words) {
    load_words(order_, out, 0, words);
    const WordRange range = range_of(words, out.count);
    words = sort_words(words, spare_.reserve<Word>(out.count), out.count, range);
    if (order_.format.number == KeyFormat::Number::real) {
      const Word zero = Word{1} << (8 * size_ - 1);
      const Word nan = 2 * zero - 1;
      if (range.max == nan || std::binary_search(words, words + out.count, zero)) return false;
    }
    words_to_numbers(words, size_, order_.format, out);
    return true;
  }

  void sort_by_tags(Task out, Word* words, WordRange range, std::vector<Task>& unfinished) {
    const std::size_t count = out.records.count;
    const Word span = range.max - range.min;
    const int index_bits = static_cast<int>(std::bit_width(count - 1));
    const int dropped_bits = std::max(static_cast<int>(std::bit_width(span)) + index_bits - 64, 0);
    const Word index_mask = (Word{1} << index_bits) - 1;
    words_to_tags(words, count, range.min, dropped_bits, index_bits);
    const Word* tags =
        sort_words(words, spare_.reserve<Word>(count), count,
                   {0, (span >> dropped_bits << index_bits) | index_mask}, index_bits);

    const std::byte* staged = staged_.hold({out.records.data, count * size_});
    with_record_size(size_, [=, from = staged, to = out.records.data](auto size) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * size, from + (tags[i] & index_mask) * size, size);
      }
    });

    if (dropped_bits == 0 && out.depth + 1 == order_.format.words) return;
    for (std::size_t end = 1; end < count; ++end) {
      if ((tags[end] ^ tags[end - 1]) > index_mask) continue;
      const std::size_t first = end - 1;
      while (end < count && (tags[end] ^ tags[first]) <= index_mask) ++end;
      const Word word = range.min + (tags[first] >> index_bits);
      const std::size_t depth =
          dropped_bits > 0 ? out.depth : depth_after(order_.format, out.depth, word);
      if (depth == settled) continue;
      unfinished.push_back({{out.records.data + first * size_, end - first}, depth});
    }
  }

  const WordOrder& order_;
  std::size_t size_;
  Scratch staged_;
  Scratch words_;
  Scratch spare_;
};

}  // namespace

std::unique_ptr<Kernel> WordOrder::kernel() const { return std::make_unique<WordKernel>(*this); }

}  // namespace granule::sorting
