// Writing single records to thousands of places in memory stalls on each of them. So records
// collect in a small buffer for each bucket; a full buffer goes back over input that has been read;
// and once the buckets' sizes are known, those blocks are put in order.
#include <granule/sort/local/partition.hpp>

#include <algorithm>
#include <numeric>

#include <granule/sort/local/permutation.hpp>
#include <granule/sort/local/record_size.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t all_buffers_bytes = std::size_t{512} << 10;
/// Moving a block costs a few cache misses, whatever its size.
constexpr std::size_t least_block_bytes = 1024;

std::size_t records_in_block(std::size_t count, std::size_t size, std::size_t buckets) {
  const std::size_t bytes =
      std::clamp<std::size_t>(all_buffers_bytes / buckets, least_block_bytes, 4096);
  const std::size_t least = (count >> 32) + 1;  // Blocks are numbered in 32 bits.
  return std::max((bytes + size - 1) / size, least);
}

class Partitioner {
 public:
  Partitioner(Records records, std::size_t size, std::size_t buckets)
      : records_(records),
        size_(size),
        block_(records_in_block(records.count, size, buckets)),
        buffered_(buckets),
        // Records so large are blocks as they stand.
        buffers_(buffer_storage_.reserve<std::byte>(block_ > 1 ? buckets * block_ * size : 0)),
        block_buckets_(bucket_storage_.reserve<BucketId>(records.count / block_)) {}

  void form_blocks(const Classifier& classifier) {
    BucketId buckets[Classifier::max_batch];
    for (std::size_t done = 0; done < records_.count; done += Classifier::max_batch) {
      const Records batch{records_.data + done * size_,
                          std::min(Classifier::max_batch, records_.count - done)};
      if (block_ == 1) {
        classifier.classify(batch, block_buckets_ + blocks_);
        blocks_ += batch.count;
      } else {
        classifier.classify(batch, buckets);
        with_record_size(size_, [&](auto size) { buffer(batch, buckets, size); });
      }
    }
  }

  /// Returns each bucket's number of blocks.
  std::vector<std::uint32_t> order_blocks() const {
    std::vector<std::uint32_t> counts(buffered_.size());
    for (std::size_t i = 0; i < blocks_; ++i) ++counts[block_buckets_[i]];
    std::vector<std::uint32_t> next(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), next.begin(), std::uint32_t{0});
    Scratch storage;
    const std::span sources(storage.reserve<std::uint32_t>(blocks_), blocks_);
    for (std::uint32_t i = 0; i < blocks_; ++i) sources[next[block_buckets_[i]]++] = i;
    permute_blocks(records_.data, block_ * size_, sources);
    return counts;
  }

  /// Moves the buckets apart, from the last one down, and adds what their buffers still hold.
  std::vector<std::size_t> empty_buffers(const std::vector<std::uint32_t>& block_counts) const {
    const std::size_t bytes = block_ * size_;
    std::vector<std::size_t> starts(buffered_.size() + 1, records_.count);
    const std::byte* blocks = records_.data + blocks_ * bytes;
    for (std::size_t i = buffered_.size(); i-- > 0;) {
      starts[i] = starts[i + 1] - buffered_[i] - block_counts[i] * block_;
      std::byte* bucket = records_.data + starts[i] * size_;
      const std::size_t in_blocks = block_counts[i] * bytes;
      blocks -= in_blocks;
      if (bucket != blocks) std::memmove(bucket, blocks, in_blocks);
      if (buffered_[i] > 0)
        std::memcpy(bucket + in_blocks, buffers_ + i * bytes, buffered_[i] * size_);
    }
    return starts;
  }

 private:
  void buffer(Records batch, const BucketId* buckets, auto size) {
    // Copies of the members, which the compiler must assume that any byte written could change.
    std::uint32_t* buffered = buffered_.data();
    std::byte* buffers = buffers_;
    const std::size_t block = block_;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < batch.count; ++i) {
      // The input arrives while the processor is busy here, rather than when it is classified.
      __builtin_prefetch(batch.data + (i + 2 * Classifier::max_batch) * size);
      if (size > 64) __builtin_prefetch(batch.data + (i + 2 * Classifier::max_batch) * size + 64);
      const std::size_t bucket = buckets[i];
      const std::size_t held = buffered[bucket]++;
      std::memcpy(buffers + (bucket * block + held) * size, batch.data + i * size, size);
      if (held + 1 == block) [[unlikely]] {
        flush(bucket);
      }
    }
  }

  [[gnu::noinline]] void flush(std::size_t bucket) {
    const std::size_t bytes = block_ * size_;
    std::memcpy(records_.data + blocks_ * bytes, buffers_ + bucket * bytes, bytes);
    block_buckets_[blocks_++] = static_cast<BucketId>(bucket);
    buffered_[bucket] = 0;
  }

  Records records_;
  std::size_t size_;
  std::size_t block_;  // Records in a block.
  std::size_t blocks_ = 0;
  std::vector<std::uint32_t> buffered_;
  Scratch buffer_storage_;
  Scratch bucket_storage_;
  std::byte* buffers_;
  BucketId* block_buckets_;
};

}  // namespace

std::vector<std::size_t> partition(Records records, std::size_t record_size,
                                   const Classifier& classifier) {
  Partitioner partitioner(records, record_size, classifier.buckets());
  partitioner.form_blocks(classifier);
  return partitioner.empty_buffers(partitioner.order_blocks());
}

}  // namespace granule::sorting
