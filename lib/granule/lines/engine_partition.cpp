#include <granule/lines/engine.hpp>
#include <granule/lines/simd.hpp>
#include <granule/lines/threads.hpp>

namespace granule::lines {
namespace {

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

/// Turns chunks into runs, on one thread.
class Partitioner {
 public:
  Partitioner(const Order& order, const Splitters& splitters, Spool& spool)
      : order_(&order), splitters_(&splitters), spool_(&spool), totals_(splitters.bucket_count()) {}

  Run partition(const Text& text, std::uint64_t begin, std::uint64_t end) {
    std::string_view chunk = text.view(begin, end, input_);
    Run run = plan(chunk, buckets_.reserve<std::uint16_t>(chunk.size()));
    run.text.append(spool_->append(chunk.size(), output_,
                                   [&](char* place) { scatter(chunk, run.starts, place); }));
    return run;
  }

  /// For one line that is longer than a chunk, and so is not copied, nor its memory kept.
  Run store_line(const Text& text, std::uint64_t begin, std::uint64_t end) {
    Buffer memory;
    std::string_view line = text.view(begin, end, memory);
    if (line.find(order_->delimiter()) + 1 != line.size()) throw_changed("the input");
    std::uint16_t bucket = 0;
    Run run = plan(line, &bucket);
    run.text.append(spool_->append(line));
    return run;
  }

  const std::vector<Tally>& totals() const { return totals_; }

 private:
  /// Finds each line's bucket, and so where each bucket starts.
  Run plan(std::string_view chunk, std::uint16_t* buckets) {
    if (chunk.back() != order_->delimiter()) throw_changed("the input");
    std::vector<Tally> tallies(totals_.size());
    std::array<KeyedLine, LineScanner::batch_size> lines;
    for (LineScanner batch(chunk, order_->delimiter()); batch.advance(); buckets += batch.size()) {
      std::span these(lines.data(), batch.size());
      find_keys(batch, these);
      splitters_->classify(these, buckets);
      for (std::size_t line = 0; line < these.size(); ++line) {
        tallies[buckets[line]] += {these[line].line.size() + 1, 1};
      }
    }
    Run run{.starts = std::vector<std::uint64_t>(tallies.size() + 1)};
    for (std::size_t bucket = 0; bucket < tallies.size(); ++bucket) {
      run.starts[bucket + 1] = run.starts[bucket] + tallies[bucket].bytes;
      totals_[bucket] += tallies[bucket];
    }
    return run;
  }

  void find_keys(const LineScanner& batch, std::span<KeyedLine> lines) {
    if (order_->is_plain()) {
      for (std::size_t line = 0; line < lines.size(); ++line)
        lines[line] = {batch[line], batch[line]};
      return;
    }
    char* room = keys_.reserve(LineScanner::batch_size * short_key_size);
    for (std::size_t line = 0; line < lines.size(); ++line) {
      lines[line] = order_->with_key(batch[line], room);
      room += lines[line].key.size();
    }
  }

  void scatter(std::string_view chunk, const std::vector<std::uint64_t>& starts, char* place) {
    struct Room {
      char* next;
      char* end;
    };
    std::vector<Room> rooms(totals_.size());
    for (std::size_t bucket = 0; bucket < rooms.size(); ++bucket) {
      rooms[bucket] = {place + starts[bucket], place + starts[bucket + 1]};
    }
    const auto* buckets = buckets_.reserve<std::uint16_t>(0);
    for (LineScanner batch(chunk, order_->delimiter()); batch.advance();) {
      for (std::size_t index = 0, count = batch.size(); index < count; ++index) {
        std::string_view line = batch[index];
        Room& room = rooms[*buckets++];
        char* to = std::exchange(room.next, room.next + line.size() + 1);
        if (static_cast<std::size_t>(room.end - to) >= padding) {
          copy_padded(to, line.data(), line.size() + 1);
        } else {
          std::memcpy(to, line.data(), line.size() + 1);
        }
      }
    }
  }

  const Order* order_;
  const Splitters* splitters_;
  Spool* spool_;
  std::vector<Tally> totals_;
  Buffer input_;
  Buffer keys_;
  Buffer buckets_;
  Buffer output_;
};

}  // namespace

Buckets Engine::partition(const Text& text, const Splitters& splitters, Stage& stage) {
  std::size_t size = chunk_size(text.size());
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

  for (const Partitioner& partitioner : partitioners) {
    for (std::size_t bucket = 0; bucket < buckets.tallies.size(); ++bucket) {
      buckets.tallies[bucket] += partitioner.totals()[bucket];
    }
  }
  return buckets;
}

}  // namespace granule::lines
