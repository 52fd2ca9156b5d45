// Writing single records to thousands of places in memory stalls on each of them. So records
// collect in a small buffer for each bucket; a full buffer goes back over input that has been read;
// and once the buckets' sizes are known, those blocks are copied to their places.
#include <granule/sort/local/partition.hpp>

#include <algorithm>
#include <numeric>

#include <granule/sort/local/record_size.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t all_buffers_bytes = std::size_t{512} << 10;

class Partitioner {
 public:
  Partitioner(Records records, std::size_t size, std::size_t buckets)
      : records_(records),
        size_(size),
        block_(std::clamp<std::size_t>(all_buffers_bytes / buckets, 256, 1024) / size),
        buffered_(buckets) {
    // Records too large to be worth buffering are blocks as they stand.
    if (block_ < 4) block_ = 1;
    if (block_ > 1) buffers_ = buffer_storage_.reserve<std::byte>(buckets * block_ * size);
    block_buckets_ = bucket_storage_.reserve<BucketId>(records.count / block_);
  }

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

  std::vector<std::size_t> place_blocks(std::byte* out) const {
    std::vector<std::size_t> starts(buffered_.size() + 1);
    std::ranges::copy(buffered_, starts.begin() + 1);
    for (std::size_t i = 0; i < blocks_; ++i) starts[block_buckets_[i] + 1] += block_;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    std::vector<std::byte*> next(buffered_.size());
    for (std::size_t i = 0; i < next.size(); ++i) next[i] = out + starts[i] * size_;
    const std::size_t bytes = block_ * size_;
    constexpr std::size_t ahead = 8;
    for (std::size_t i = 0; i < blocks_; ++i) {
      if (i + ahead < blocks_) {
        const std::byte* soon = next[block_buckets_[i + ahead]];
        for (std::size_t line = 0; line < std::min<std::size_t>(bytes + 63, 1024); line += 64) {
          __builtin_prefetch(soon + line, 1);
        }
      }
      std::byte*& place = next[block_buckets_[i]];
      std::memcpy(place, records_.data + i * bytes, bytes);
      place += bytes;
    }
    for (std::size_t i = 0; i < next.size(); ++i) {
      if (buffered_[i] > 0) std::memcpy(next[i], buffers_ + i * bytes, buffered_[i] * size_);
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
  std::byte* buffers_ = nullptr;
  BucketId* block_buckets_ = nullptr;
};

}  // namespace

std::vector<std::size_t> partition(Records records, std::size_t record_size,
                                   const Classifier& classifier, std::byte* out) {
  Partitioner partitioner(records, record_size, classifier.buckets());
  partitioner.form_blocks(classifier);
  return partitioner.place_blocks(out);
}

}  // namespace granule::sorting
