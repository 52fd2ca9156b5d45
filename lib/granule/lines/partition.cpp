#include <granule/lines/partition.hpp>
#include <granule/lines/simd.hpp>

namespace granule::lines {

namespace {

/// A run can take the place of a chunk that is our own copy, unless that lies in many pieces.
bool is_reusable(const Text& chunk) {
  return chunk.extents().size() <= 2 && std::ranges::all_of(chunk.extents(), &Extent::is_spooled);
}

}  // namespace

Run Partitioner::partition(const Text& text, std::uint64_t begin, std::uint64_t end) {
  std::string_view chunk = text.view(begin, end, input_);
  auto* buckets = buckets_.reserve<std::uint16_t>(chunk.size());
  Run run = plan(chunk, buckets);
  auto fill = [&](char* place) { scatter(chunk, buckets, run, place); };
  Text source = text.slice(begin, end);
  if (!is_reusable(source)) {
    run.text.append(spool_->append(chunk.size(), output_, fill));
    return run;
  }
  fill(output_.reserve(chunk.size()));
  for (const char* next = output_.data(); const Extent& extent : source.extents()) {
    overwrite(extent, {std::exchange(next, next + extent.size), extent.size});
  }
  run.text = std::move(source);
  return run;
}

// The first bytes in memory are the padding of the chunk before, which another thread may be
// reading.
void Partitioner::overwrite(Extent extent, std::string_view bytes) {
  if (extent.file == nullptr) {
    std::size_t count = postponed_.emplace_back(extent, bytes.substr(0, padding)).second.size();
    extent.offset += count;
    bytes.remove_prefix(count);
  }
  extent.overwrite(bytes);
}

void Partitioner::finish() const {
  for (const auto& [extent, bytes] : postponed_) extent.overwrite(bytes);
}

Run Partitioner::store_line(const Text& text, std::uint64_t begin, std::uint64_t end) {
  Buffer memory;
  std::string_view line = text.view(begin, end, memory);
  if (line.find(order_->delimiter()) + 1 != line.size()) throw_changed("the input");
  std::uint16_t bucket = 0;
  Run run = plan(line, &bucket);
  run.text = text.slice(begin, end);
  if (!is_reusable(run.text)) run.text = Text(spool_->append(line));
  return run;
}

/// Finds each line's bucket, and so where each bucket starts.
Run Partitioner::plan(std::string_view chunk, std::uint16_t* buckets) {
  if (chunk.back() != order_->delimiter()) throw_changed("the input");
  std::vector<Tally> tallies(totals_.size());
  std::array<std::string_view, LineScanner::batch_size> lines;
  std::array<std::string_view, LineScanner::batch_size> short_keys;
  std::string_view* keys = order_->is_plain() ? lines.data() : short_keys.data();
  char* room = keys_.reserve(lines.size() * short_key_size);
  for (LineScanner scanner(chunk, order_->delimiter()); scanner.advance();) {
    std::span batch(lines.data(), scanner.size());
    for (std::size_t line = 0; line < batch.size(); ++line) batch[line] = scanner[line];
    if (!order_->is_plain()) order_->encode_all(batch, room, short_key_size, keys);
    splitters_->classify(batch, keys, buckets);
    for (std::string_view line : batch) tallies[*buckets++] += {line.size() + 1, 1};
  }
  Run run{.starts = std::vector<std::uint64_t>(tallies.size() + 1)};
  for (std::size_t bucket = 0; bucket < tallies.size(); ++bucket) {
    run.starts[bucket + 1] = run.starts[bucket] + tallies[bucket].bytes;
    totals_[bucket] += tallies[bucket];
  }
  return run;
}

void Partitioner::scatter(std::string_view chunk, const std::uint16_t* buckets, const Run& run,
                          char* place) const {
  struct Room {
    char* next;
    char* end;
  };
  std::vector<Room> rooms(totals_.size());
  for (std::size_t bucket = 0; bucket < rooms.size(); ++bucket) {
    rooms[bucket] = {place + run.starts[bucket], place + run.starts[bucket + 1]};
  }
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

}  // namespace granule::lines
