#include <granule/lines/engine.hpp>
#include <granule/lines/partition.hpp>
#include <granule/lines/threads.hpp>

namespace granule::lines {
namespace {

/// A run takes a row of memory for each splitter, and a few more.
constexpr std::size_t table_row = 2 * sizeof(std::uint64_t);
constexpr std::size_t rows_of_overhead = 12;

/// Copies all the runs of `buckets` to `spool` as one.
Run join_runs(const Buckets& buckets, Spool& spool, std::size_t block_size) {
  Run run{.starts = {0}};
  auto keep = [&](std::string_view bytes) { run.text.append(spool.append(bytes)); };
  for (std::size_t bucket = 0; bucket < buckets.tallies.size(); ++bucket) {
    buckets.text_of(bucket).copy_to(keep, block_size);
    run.starts.push_back(run.text.size());
  }
  return run;
}

/// Where chunks begin, and then the end. A chunk has whole lines: up to `size` bytes, or one line.
std::vector<std::uint64_t> cut_into_chunks(const Text& text, char delimiter, std::size_t size) {
  std::vector<std::uint64_t> cuts{0};
  while (cuts.back() < text.size()) {
    std::uint64_t limit = std::min(cuts.back() + size, text.size());
    std::uint64_t cut = text.after_last(delimiter, cuts.back(), limit);
    cuts.push_back(cut > cuts.back() ? cut : text.after_next(delimiter, limit));
  }
  return cuts;
}

}  // namespace

Engine::Engine(const Job& job, std::size_t processes)
    : job_(&job),
      order_(job.ordering),
      budget_(job, Machine(), processes),
      storage_(budget_.storage, job.temporary_folders) {}

std::size_t Engine::chunk_size(std::uint64_t bytes) const {
  constexpr std::size_t smallest = std::size_t{256} << 10;
  constexpr std::size_t chunks_per_thread = 32;
  return std::min(budget_.chunk, std::max(smallest, bytes / chunks_per_thread / budget_.threads));
}

std::size_t Engine::splitter_count(Tally total, std::uint64_t own_bytes) const {
  // A footprint allows for the longest keys that there could be, which real keys are far from.
  std::size_t in_cache = order_.is_plain() ? 1 << 20 : 2 << 20;
  std::size_t wanted = footprint(order_, total) / std::min(in_cache, budget_.bucket / 3);

  constexpr std::size_t always_affordable = 15;
  std::size_t runs = own_bytes / chunk_size(own_bytes) + 1;
  std::size_t rows = budget_.tables / runs / table_row;
  std::size_t affordable = rows - std::min(rows, rows_of_overhead);
  return std::clamp<std::size_t>(wanted, 1,
                                 std::clamp(affordable, always_affordable, Splitters::most));
}

Splitters Engine::splitters_for(const Text& text) const {
  Tally tally = estimate(text, order_.delimiter());
  std::size_t count = splitter_count(tally, text.size());
  // Where lines are very long, so many would be most of the text.
  std::size_t enough = std::max<std::size_t>(footprint(order_, tally) / 16, 1 << 20);
  std::size_t memory = std::min(budget_.sample, enough);
  return {order_, take_sample(text, tally, order_, sample_size(count), memory), count};
}

Buckets Engine::partition(const Text& text, const Splitters& splitters, Stage& stage) {
  constexpr std::size_t fewest_runs = 64;
  std::size_t size = chunk_size(text.size());
  std::size_t rows = splitters.bucket_count() / 2 + rows_of_overhead;
  std::uint64_t most = size * std::max(budget_.tables / table_row / rows, fewest_runs);
  if (text.size() <= most) return partition_chunks(text, size, splitters, stage);

  // The tables of so many runs would not fit, so a part at a time is partitioned and made one run.
  Buckets all{.tallies = std::vector<Tally>(splitters.bucket_count())};
  all.spools.push_back(new_spool());
  for (std::uint64_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = text.after_next(order_.delimiter(), begin + most);
    Buckets part = partition_chunks(text.slice(begin, end), size, splitters, stage);
    all.runs.push_back(join_runs(part, *all.spools[0], budget_.block));
    add_tallies(all.tallies, part.tallies);
  }
  return all;
}

Buckets Engine::partition_chunks(const Text& text, std::size_t size, const Splitters& splitters,
                                 Stage& stage) {
  std::vector<std::uint64_t> cuts = cut_into_chunks(text, order_.delimiter(), size);
  Buckets buckets{.runs = std::vector<Run>(cuts.size() - 1),
                  .tallies = std::vector<Tally>(splitters.bucket_count())};

  // Writes to one file wait for each other, so threads have their own while descriptors last.
  std::size_t spools = std::max<std::size_t>(budget_.open_inputs / 4, 1);
  std::vector<Partitioner> partitioners;
  for (std::size_t worker = 0; worker < std::min(budget_.threads, buckets.runs.size()); ++worker) {
    if (worker < spools) buckets.spools.push_back(new_spool());
    partitioners.emplace_back(order_, splitters, *buckets.spools[worker % spools]);
  }

  std::mutex one_long_line;
  for_each_task(buckets.runs.size(), budget_.threads, [&](std::size_t chunk, std::size_t worker) {
    std::uint64_t begin = cuts[chunk];
    std::uint64_t end = cuts[chunk + 1];
    if (end - begin <= size) {
      buckets.runs[chunk] = partitioners[worker].partition(text, begin, end);
    } else {
      std::scoped_lock lock(one_long_line);
      buckets.runs[chunk] = partitioners[worker].store_line(text, begin, end);
    }
    stage.advance(end - begin);
  });

  for (const Partitioner& each : partitioners) {
    each.finish();
    add_tallies(buckets.tallies, each.totals());
  }
  return buckets;
}

void Engine::sort(const Buckets& buckets, const Sink& sink, Stage& stage) {
  for (std::size_t next = 0; next < buckets.tallies.size();) {
    if (!sorter_) sorter_.emplace(order_, budget_);
    std::size_t last = sorter_->end_of_group(buckets, next);
    if (last > next) {
      sorter_->sort(buckets, std::exchange(next, last), last, sink, stage);
      continue;
    }
    Text text = buckets.text_of(next);
    if (buckets.holds_equals(next) || buckets.tallies[next].lines == 1) {
      std::uint64_t end = order_.unique() ? text.after_next(order_.delimiter(), 0) : text.size();
      text.slice(0, end).copy_to(sink, budget_.block);
      stage.advance(text.size());
    } else {
      sorter_.reset();
      Stage unheard;
      Buckets smaller = partition(text, splitters_for(text), unheard);
      sort(smaller, sink, stage);
    }
    ++next;
  }
}

void Engine::sort(const Buckets& buckets, const Sink& sink) {
  std::uint64_t bytes = 0;
  for (Tally tally : buckets.tallies) bytes += tally.bytes;
  Stage stage = begin_stage("sorting", bytes);
  sort(buckets, sink, stage);
}

}  // namespace granule::lines
