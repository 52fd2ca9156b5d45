#include <granule/lines/engine.hpp>
#include <granule/lines/threads.hpp>

namespace granule::lines {
namespace {

/// Sorts groups of consecutive buckets that each fit in a thread's memory. A group takes one read
/// from each run that is in a file.
class GroupSorter {
 public:
  GroupSorter(const Order& order, const Budget& budget, const Buckets& buckets)
      : order_(&order),
        budget_(&budget),
        buckets_(&buckets),
        places_(buckets.runs.size()),
        outputs_(budget.threads * Budget::outputs_per_thread) {
    for (std::size_t worker = 0; worker < budget.threads; ++worker) sorters_.emplace_back(order);
  }

  void sort(std::size_t first, std::size_t last, const Sink& sink, Stage& stage) {
    std::vector<Batch> batches = cut_into_batches(first, last);
    load(first, last, batches.size() > 1 ? budget_->threads : 1);
    auto output_of = [&](std::size_t batch) -> Output& {
      return outputs_[batch % outputs_.size()];
    };
    for_each_task_in_order(
        batches.size(), budget_->threads, outputs_.size(),
        [&](std::size_t index, std::size_t worker) {
          const Batch& batch = batches[index];
          Output& output = output_of(index);
          output.end = output.memory.reserve(batch.bytes);
          for (std::size_t bucket = batch.first; bucket < batch.last; ++bucket) {
            output.end = write_bucket(bucket, first, sorters_[worker], output.end);
          }
        },
        [&](std::size_t index) {
          sink({output_of(index).memory.data(), output_of(index).end});
          stage.advance(batches[index].bytes);
        });
  }

 private:
  /// Buckets that are output together, so that small ones do not make small writes.
  struct Batch {
    std::size_t first;
    std::size_t last;
    std::uint64_t bytes;
  };

  struct Output {
    Buffer memory;
    char* end = nullptr;
  };

  std::vector<Batch> cut_into_batches(std::size_t first, std::size_t last) const {
    std::size_t most = std::min<std::size_t>(budget_->bucket, 512 << 10);
    std::vector<Batch> batches;
    for (std::size_t bucket = first; bucket < last; ++bucket) {
      std::uint64_t bytes = buckets_->tallies[bucket].bytes;
      if (batches.empty() || batches.back().bytes + bytes > most) batches.push_back({bucket});
      batches.back().last = bucket + 1;
      batches.back().bytes += bytes;
    }
    return batches;
  }

  /// Makes `places_` point to each run's part of the group, in memory.
  void load(std::size_t first, std::size_t last, std::size_t threads) {
    struct Read {
      std::size_t run;
      std::size_t offset;
      std::size_t size;
    };
    std::vector<Read> reads;
    std::size_t total = 0;
    for (std::size_t index = 0; index < places_.size(); ++index) {
      const Run& run = buckets_->runs[index];
      std::size_t size = run.starts[last] - run.starts[first];
      places_[index] = run.text.in_memory(run.starts[first], run.starts[last]);
      if (places_[index] != nullptr || size == 0) continue;
      reads.push_back({index, std::exchange(total, total + size), size});
    }
    char* memory = loaded_.reserve(total);
    for_each_task(reads.size(), threads, [&](std::size_t task, std::size_t /*worker*/) {
      auto [index, offset, size] = reads[task];
      const Run& run = buckets_->runs[index];
      run.text.read(run.starts[first], {memory + offset, size});
      places_[index] = memory + offset;
    });
  }

  char* write_bucket(std::size_t bucket, std::size_t first, BucketSorter& sorter, char* out) const {
    if (buckets_->tallies[bucket].lines == 0) return out;
    std::vector<std::string_view> slices;
    for (std::size_t index = 0; index < places_.size(); ++index) {
      const std::vector<std::uint64_t>& starts = buckets_->runs[index].starts;
      if (std::size_t size = starts[bucket + 1] - starts[bucket]) {
        slices.emplace_back(places_[index] + (starts[bucket] - starts[first]), size);
      }
    }
    if (!buckets_->holds_equals(bucket)) {
      sorter.sort(slices, buckets_->tallies[bucket]);
      return sorter.write(out);
    }
    if (order_->unique()) slices = {slices[0].substr(0, slices[0].find(order_->delimiter()) + 1)};
    for (std::string_view slice : slices) out += slice.copy(out, slice.size());
    return out;
  }

  const Order* order_;
  const Budget* budget_;
  const Buckets* buckets_;
  Buffer loaded_;
  std::vector<const char*> places_;
  std::vector<BucketSorter> sorters_;
  std::vector<Output> outputs_;
};

/// The end of the group that starts at bucket `first`: `first` itself if that one is too large.
std::size_t end_of_group(const Order& order, const Budget& budget, const Buckets& buckets,
                         std::size_t first) {
  // Enough for long reads and busy threads. More would only push the lines out of the cache.
  std::size_t enough = std::max(buckets.runs.size() << 18, budget.threads << 23);
  std::size_t last = first;
  for (std::uint64_t bytes = 0; last < buckets.tallies.size() && bytes < enough; ++last) {
    Tally tally = buckets.tallies[last];
    bytes += tally.bytes;
    std::uint64_t needed = buckets.holds_equals(last) ? tally.bytes : footprint(order, tally);
    if (needed > budget.bucket || bytes > budget.group) break;
  }
  return last;
}

}  // namespace

void Engine::sort(const Buckets& buckets, const Sink& sink, Stage& stage) {
  std::optional<GroupSorter> sorter;
  for (std::size_t next = 0; next < buckets.tallies.size();) {
    std::size_t last = end_of_group(order_, budget_, buckets, next);
    if (last > next) {
      if (!sorter) sorter.emplace(order_, budget_, buckets);
      sorter->sort(std::exchange(next, last), last, sink, stage);
      continue;
    }
    Text text = buckets.text_of(next);
    if (buckets.holds_equals(next) || buckets.tallies[next].lines == 1) {
      std::uint64_t end = order_.unique() ? text.after_next(order_.delimiter(), 0) : text.size();
      text.slice(0, end).copy_to(sink, budget_.block);
      stage.advance(text.size());
    } else {
      sorter.reset();  // Its memory is needed.
      Stage unheard;
      Buckets smaller = partition(text, splitters_for(text), unheard);
      sort(smaller, sink, stage);
    }
    ++next;
  }
}

}  // namespace granule::lines
