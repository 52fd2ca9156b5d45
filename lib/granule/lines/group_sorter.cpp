#include <granule/lines/group_sorter.hpp>
#include <granule/lines/threads.hpp>

namespace granule::lines {
namespace {

/// Buckets that are output together, so that small ones do not make small writes.
struct Batch {
  std::size_t first;
  std::size_t last;
  std::uint64_t bytes;
};

std::vector<Batch> cut_into_batches(const std::vector<Tally>& tallies, std::size_t first,
                                    std::size_t last, std::size_t size) {
  std::vector<Batch> batches;
  for (std::size_t bucket = first; bucket < last; ++bucket) {
    std::uint64_t bytes = tallies[bucket].bytes;
    if (batches.empty() || batches.back().bytes + bytes > size) batches.push_back({bucket});
    batches.back().last = bucket + 1;
    batches.back().bytes += bytes;
  }
  return batches;
}

}  // namespace

GroupSorter::GroupSorter(const Order& order, const Budget& budget)
    : order_(&order), budget_(&budget), outputs_(budget.threads * Budget::outputs_per_thread) {
  for (std::size_t worker = 0; worker < budget.threads; ++worker) sorters_.emplace_back(order);
}

std::size_t GroupSorter::end_of_group(const Buckets& buckets, std::size_t first) const {
  // Enough for long reads and busy threads. More would only push the lines out of the cache.
  std::size_t enough = std::max(buckets.runs.size() << 18, budget_->threads << 23);
  std::size_t last = first;
  for (std::uint64_t bytes = 0; last < buckets.tallies.size() && bytes < enough; ++last) {
    Tally tally = buckets.tallies[last];
    bytes += tally.bytes;
    std::uint64_t needed = buckets.holds_equals(last) ? tally.bytes : footprint(*order_, tally);
    if (needed > budget_->bucket || bytes > budget_->group) break;
  }
  return last;
}

void GroupSorter::sort(const Buckets& buckets, std::size_t first, std::size_t last,
                       const Sink& sink, Stage& stage) {
  std::size_t batch_size = std::min<std::size_t>(budget_->bucket, 512 << 10);
  std::vector<Batch> batches = cut_into_batches(buckets.tallies, first, last, batch_size);
  const std::size_t threads = std::min(batches.size(), budget_->threads);
  load(buckets, first, last, threads);
  auto output_of = [&](std::size_t batch) -> Output& { return outputs_[batch % outputs_.size()]; };
  auto sort_batch = [&](std::size_t index, std::size_t worker) {
    const Batch& batch = batches[index];
    Output& output = output_of(index);
    output.end = output.memory.reserve(batch.bytes);
    for (std::size_t bucket = batch.first; bucket < batch.last; ++bucket) {
      output.end = write_bucket(buckets, bucket, sorters_[worker], output.end);
    }
  };
  auto deliver = [&](std::size_t index) {
    sink({output_of(index).memory.data(), output_of(index).end});
    stage.advance(batches[index].bytes);
  };
  for_each_task_in_order(batches.size(), threads, outputs_.size(), sort_batch, deliver);
  for_each_task(buckets.runs.size(), threads, [&](std::size_t index, std::size_t /*worker*/) {
    const Run& run = buckets.runs[index];
    run.text.slice(run.starts[first], run.starts[last]).discard();
  });
}

void GroupSorter::load(const Buckets& buckets, std::size_t first, std::size_t last,
                       std::size_t threads) {
  struct Read {
    std::size_t run;
    std::size_t offset;
    std::size_t size;
  };
  std::vector<Read> reads;
  std::size_t total = 0;
  first_ = first;
  places_.resize(buckets.runs.size());
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const Run& run = buckets.runs[index];
    std::size_t size = run.starts[last] - run.starts[first];
    places_[index] = run.text.in_memory(run.starts[first], run.starts[last]);
    if (places_[index] != nullptr || size == 0) continue;
    reads.push_back({index, std::exchange(total, total + size), size});
  }
  char* memory = loaded_.reserve(total);
  for_each_task(reads.size(), threads, [&](std::size_t task, std::size_t /*worker*/) {
    auto [index, offset, size] = reads[task];
    const Run& run = buckets.runs[index];
    run.text.read(run.starts[first], {memory + offset, size});
    places_[index] = memory + offset;
  });
}

char* GroupSorter::write_bucket(const Buckets& buckets, std::size_t bucket, BucketSorter& sorter,
                                char* out) const {
  if (buckets.tallies[bucket].lines == 0) return out;
  std::vector<std::string_view> slices;
  for (std::size_t index = 0; index < places_.size(); ++index) {
    const std::vector<std::uint64_t>& starts = buckets.runs[index].starts;
    if (std::size_t size = starts[bucket + 1] - starts[bucket]) {
      slices.emplace_back(places_[index] + (starts[bucket] - starts[first_]), size);
    }
  }
  if (!buckets.holds_equals(bucket)) {
    sorter.sort(slices, buckets.tallies[bucket]);
    return sorter.write(out);
  }
  if (order_->unique()) slices = {slices[0].substr(0, slices[0].find(order_->delimiter()) + 1)};
  for (std::string_view slice : slices) out += slice.copy(out, slice.size());
  return out;
}

}  // namespace granule::lines
