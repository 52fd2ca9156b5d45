// Sorting by a comparator alone: a search among sampled splitters, then a merge sort in cache.
#include <algorithm>
#include <bit>

#include <granule/sort/local/kernel.hpp>
#include <granule/sort/local/record_size.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {
namespace {

class ComparisonClassifier final : public Classifier {
 public:
  ComparisonClassifier(const ComparisonOrder& order, Records sorted_sample, std::size_t buckets)
      : order_(order) {
    const std::size_t size = order.record_size;
    buckets = std::bit_ceil(buckets);
    splitters_.data = storage_.reserve<std::byte>(2 * buckets * size);
    const std::byte* last = nullptr;
    const auto add = [&] { std::memcpy(splitters_.data + splitters_.count++ * size, last, size); };
    for (std::size_t i = 1; i < buckets; ++i) {
      const std::byte* quantile = sorted_sample.data + i * sorted_sample.count / buckets * size;
      if (last != nullptr && !order.less(last, quantile)) {
        mark_ties_ = true;
      } else {
        last = quantile;
        add();
      }
    }
    while (!std::has_single_bit(splitters_.count + 1)) add();

    tree_ = {splitters_.data + buckets * size, splitters_.count + 1};
    for (std::size_t i = 1; i < tree_.count; ++i) {
      const std::size_t node = (tree_.count + i) >> (std::countr_zero(i) + 1);
      std::memcpy(tree_.data + node * size, splitters_.data + (i - 1) * size, size);
    }
  }

  std::size_t buckets() const override { return (mark_ties_ ? 2 : 1) * splitters_.count + 1; }

  void classify(Records batch, BucketId* buckets) const override {
    order_.classify(batch, tree_, buckets);
    if (mark_ties_) order_.mark_ties(batch, splitters_, buckets);
  }

  std::size_t depth(std::size_t bucket) const override {
    return mark_ties_ && bucket % 2 == 1 ? settled : 0;
  }

 private:
  const ComparisonOrder& order_;
  Scratch storage_;
  Records splitters_;
  Records tree_;
  bool mark_ties_ = false;
};

class ComparisonKernel final : public Kernel {
 public:
  explicit ComparisonKernel(const ComparisonOrder& order) : order_(order) {}

  std::size_t bucket_size() const override {
    return std::clamp<std::size_t>((std::size_t{256} << 10) / order_.record_size, 1, 4096);
  }

  std::size_t finish_limit() const override {
    return std::max<std::size_t>(32 * bucket_size(), 64);
  }

  std::unique_ptr<Classifier> fit(std::span<const std::byte> sample, std::size_t /*depth*/,
                                  std::size_t buckets) override {
    Scratch storage;
    const Records records{storage.hold(sample), sample.size() / order_.record_size};
    sort(records);
    return std::make_unique<ComparisonClassifier>(order_, records, buckets);
  }

  void finish(Task task, std::vector<Task>& /*unfinished*/) override { sort(task.records); }

 private:
  void sort(Records records) {
    order_.sort(records, spare_.reserve<std::byte>(records.count * order_.record_size));
  }

  const ComparisonOrder& order_;
  Scratch spare_;
};

}  // namespace

std::unique_ptr<Kernel> ComparisonOrder::kernel() const {
  return std::make_unique<ComparisonKernel>(*this);
}

}  // namespace granule::sorting
