#include <granule/lines/bucket_sorter.hpp>
#include <granule/lines/simd.hpp>
#include <limits>

namespace granule::lines {
namespace {

/// Hands out the next `count` values of a block of memory.
template <class T>
T* carve(char*& memory, std::size_t count) {
  return reinterpret_cast<T*>(std::exchange(memory, memory + count * sizeof(T)));
}

void prefetch(std::string_view bytes) {
  constexpr std::size_t most = 4096;
  for (std::size_t at = 0; at < std::min(bytes.size(), most); at += 64) {
    __builtin_prefetch(bytes.data() + at);
  }
}

}  // namespace

std::uint64_t footprint(const Order& order, Tally tally) {
  // Each line has two words, half a `Ties`, a view of itself, and perhaps one of its key.
  std::uint64_t per_line = 3 * 8 + sizeof(std::string_view) * (order.is_plain() ? 1 : 2);
  return tally.bytes + tally.lines * per_line + order.room_for_keys(tally.bytes, tally.lines);
}

void BucketSorter::sort(std::span<const std::string_view> slices, Tally tally) {
  index(slices, tally);
  pending_count_ = 0;
  if (count_ > 1) refine({0, static_cast<std::uint32_t>(count_), 0});
  while (pending_count_ > 0) refine(pending_[--pending_count_]);
}

void BucketSorter::index(std::span<const std::string_view> slices, Tally tally) {
  count_ = tally.lines;
  number_mask_ = std::bit_ceil(count_) - 1;
  std::size_t size = footprint(*order_, tally) - tally.bytes + sizeof(Ties);
  char* memory = memory_.reserve(size);
  words_ = carve<std::uint64_t>(memory, count_);
  next_bytes_ = carve<std::uint64_t>(memory, count_);
  pending_ = carve<Ties>(memory, count_ / 2 + 1);
  lines_ = carve<std::string_view>(memory, count_);
  keys_ = order_->is_plain() ? lines_ : carve<std::string_view>(memory, count_);

  std::string_view* next = lines_;
  for (std::size_t slice = 0; slice < slices.size(); ++slice) {
    if (slice + 1 < slices.size()) prefetch(slices[slice + 1]);
    for (LineScanner batch(slices[slice], order_->delimiter()); batch.advance();) {
      for (std::size_t line = 0, lines = batch.size(); line < lines; ++line) *next++ = batch[line];
    }
  }
  for (std::size_t number = 0, count = count_; number < count; ++number) words_[number] = number;
  if (!order_->is_plain()) order_->encode_all({lines_, count_}, memory, size, keys_);
}

bool BucketSorter::precedes(std::uint64_t left, std::uint64_t right, std::size_t depth) const {
  std::string_view first = key_of(left);
  std::string_view second = key_of(right);
  std::size_t shared = std::min({depth, first.size(), second.size()});
  int result = first.substr(shared).compare(second.substr(shared));
  return result != 0 ? result < 0 : number_in(left) < number_in(right);
}

/// Keys are read as if zeros followed them, so `ties` may hold keys that are shorter than its
/// depth.
void BucketSorter::refine(Ties ties) {
  std::span words(words_ + ties.first, ties.count);
  if (ties.count == 2) {
    std::uint64_t swap = (words[0] ^ words[1]) * precedes(words[1], words[0], ties.depth);
    words[0] ^= swap;
    words[1] ^= swap;
    return;
  }
  while (true) {
    std::uint64_t first = word_at(key_of(words[0]), ties.depth);
    std::uint64_t differences = 0;
    std::size_t shortest = std::numeric_limits<std::size_t>::max();
    std::size_t longest = 0;
    const std::uint64_t mask = number_mask_;
    for (std::uint64_t* next = next_bytes_; std::uint64_t word : words) {
      std::string_view key = keys_[word & mask];
      *next = word_at(key, ties.depth);
      differences |= *next++ ^ first;
      shortest = std::min(shortest, key.size());
      longest = std::max(longest, key.size());
    }
    if (differences != 0) return split(ties, differences);

    ties.depth += 8;
    if (shortest == longest && longest <= ties.depth) return;
    if (shortest < ties.depth) {  // One key has ended where another has real zeros.
      std::ranges::sort(words, [&](std::uint64_t left, std::uint64_t right) {
        return precedes(left, right, ties.depth);
      });
      return;
    }
    ties.depth = skip_shared_bytes(words, ties.depth, shortest);
    if (ties.depth == longest) return;
  }
}

/// Sorts by `next_bytes_`, which differ in the bits of `differences`, and notes the ties that
/// remain.
void BucketSorter::split(Ties ties, std::uint64_t differences) {
  std::uint64_t* words = words_ + ties.first;
  const std::uint64_t mask = number_mask_;
  int shared_bits = std::countl_zero(differences);
  for (std::size_t index = 0; index < ties.count; ++index) {
    words[index] = (next_bytes_[index] << shared_bits & ~mask) | (words[index] & mask);
  }
  InnerLoops::fastest().sort_words({words, ties.count}, next_bytes_);

  std::size_t depth = ties.depth + std::min(shared_bits + std::countl_zero(mask), 64) / 8;
  Ties* pending = pending_ + pending_count_;
  std::uint32_t start = 0;
  for (std::uint32_t index = 1; index < ties.count; ++index) {
    auto differs = static_cast<std::uint32_t>((words[index] ^ words[index - 1]) > mask);
    *pending = {ties.first + start, index - start, depth};
    pending += differs & static_cast<std::uint32_t>(index - start > 1);
    start += (index - start) * differs;
  }
  if (ties.count - start > 1) *pending++ = {ties.first + start, ties.count - start, depth};
  pending_count_ = pending - pending_;
}

/// Crosses a long common prefix in steps that double, so that a failed step costs little.
std::size_t BucketSorter::skip_shared_bytes(std::span<const std::uint64_t> words, std::size_t depth,
                                            std::size_t shortest) const {
  const char* first = key_of(words[0]).data();
  for (std::size_t step = 64; depth < shortest; step *= 2) {
    std::size_t end = std::min(depth + step, shortest);
    std::size_t shared = end;
    for (std::size_t index = 1; index < words.size() && shared > depth; ++index) {
      const char* other = key_of(words[index]).data();
      std::size_t at = depth;
      while (at < shared && load_word(first + at) == load_word(other + at)) at += 8;
      if (at >= shared) continue;
      at += std::countl_zero(load_word(first + at) ^ load_word(other + at)) / 8;
      shared = std::min(shared, at);
    }
    if (shared < end) return shared;
    depth = end;
  }
  return depth;
}

char* BucketSorter::write(char* out) const {
  const bool unique = order_->unique();
  const bool descending = order_->descending();
  const std::uint64_t* words = words_;
  const std::string_view* lines = lines_;
  const std::uint64_t mask = number_mask_;
  for (std::size_t done = 0, count = count_; done < count; ++done) {
    std::size_t index = descending ? count - 1 - done : done;
    if (unique && index > 0 && key_of(words[index]) == key_of(words[index - 1])) continue;
    std::string_view line = lines[words[index] & mask];
    copy_padded(out, line.data(), line.size() + 1);
    out += line.size() + 1;
  }
  return out;
}

}  // namespace granule::lines
