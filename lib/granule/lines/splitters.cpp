#include <granule/lines/simd.hpp>
#include <granule/lines/splitters.hpp>
#include <numeric>

namespace granule::lines {
namespace {

constexpr std::size_t bytes_per_node = 7;

/// Seven bytes of `key` from `depth`, and then how many it has from there, up to 8.
std::uint64_t tagged_word(std::string_view key, std::size_t depth) {
  std::size_t left = std::min<std::size_t>(key.size() - depth, 8);
  return (load_word(key.data() + depth) & first_bytes(left) & first_bytes(bytes_per_node)) | left;
}

bool key_goes_on(std::uint64_t tagged) { return (tagged & 0xff) > bytes_per_node; }

/// Binary searches that advance together, so that each fills the time that the others wait.
struct Searches {
  static constexpr std::size_t lanes = 8;

  /// Moves each place to the last word of its range that is not above its own, if there is one.
  void run(const std::uint64_t* words) {
    for (std::uint32_t widest = std::ranges::max(counts); widest > 1; widest -= widest / 2) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        std::uint32_t half = counts[lane] / 2;
        places[lane] += half & -static_cast<std::uint32_t>(words[places[lane] + half] <= own[lane]);
        counts[lane] -= half;
      }
    }
  }

  std::array<std::uint64_t, lanes> own{};
  std::array<std::uint32_t, lanes> places{};
  std::array<std::uint32_t, lanes> counts{};
};

}  // namespace

Splitters::Splitters(const Order& order, Sample sample, std::size_t count)
    : order_(&order), sample_(std::move(sample)) {
  pick(count);
  if (!splitters_.empty()) add_node(0, static_cast<std::uint32_t>(splitters_.size()), 0);
}

void Splitters::pick(std::size_t count) {
  std::string_view text = sample_.text();
  if (text.empty()) return;
  char* room = keys_.reserve(order_->is_plain() ? 0 : (count + 1) * short_key_size);
  auto add = [&](std::string_view line) {
    KeyedLine splitter = order_->with_key(line, room);
    if (!splitters_.empty() && order_->compare_keys(splitters_.back(), splitter) == 0) return;
    splitters_.push_back(splitter);
    if (!order_->is_plain()) room += splitter.key.size();
  };
  // A single line may be too long to sort.
  if (sample_.tally.lines == 1) return add(text.substr(0, text.size() - 1));

  BucketSorter sorted(*order_);
  sorted.sort({&text, 1}, sample_.tally);
  std::uint64_t total = footprint(*order_, sample_.tally);
  std::uint64_t passed = 0;
  for (std::size_t index = 0, next = 1; next <= count; ++index) {
    passed += footprint(*order_, {sorted[index].size() + 1, 1});
    if (passed * (count + 1) < total * next) continue;
    add(sorted[index]);
    next = passed * (count + 1) / total + 1;
  }
}

Splitters::Target Splitters::add_node(std::uint32_t first, std::uint32_t last, std::size_t depth) {
  std::string_view lowest = splitters_[first].key.substr(depth);
  std::string_view highest = splitters_[last - 1].key.substr(depth);
  std::size_t shared = std::ranges::mismatch(lowest, highest).in1 - lowest.begin();
  Node node{.first_word = static_cast<std::uint32_t>(words_.size()),
            .skipped = shared > bytes_per_node ? shared : 0,
            .first = first,
            .last = last};
  node.depth = depth + node.skipped;

  std::vector<std::uint32_t> starts;
  for (std::uint32_t index = first; index < last; ++index) {
    std::uint64_t word = tagged_word(splitters_[index].key, node.depth);
    if (index > first && word == words_.back()) continue;
    words_.push_back(word);
    starts.push_back(index);
  }
  node.word_count = static_cast<std::uint32_t>(starts.size());
  starts.push_back(last);
  words_.push_back(0);  // It gives higher words a target.
  for (std::uint32_t start : starts) targets_.insert(targets_.end(), {2 * start, 2 * start + 1});

  Target target = first_node + static_cast<Target>(nodes_.size());
  nodes_.push_back(node);
  for (std::size_t index = 0; index < node.word_count; ++index) {
    std::size_t word = node.first_word + index;
    if (key_goes_on(words_[word])) {
      Target child = add_node(starts[index], starts[index + 1], node.depth + bytes_per_node);
      targets_[2 * word + 1] = child;
    } else if (order_->is_cut(splitters_[starts[index]].key)) {
      targets_[2 * word + 1] = first_node + static_cast<Target>(nodes_.size());
      nodes_.push_back({.first = starts[index], .last = starts[index + 1]});
    }
  }
  return target;
}

/// The bucket of a line whose way does not depend on the node's words.
std::optional<Splitters::Target> Splitters::settle_early(const Node& node,
                                                         const KeyedLine& line) const {
  if (node.word_count > 0) {
    std::size_t from = node.depth - node.skipped;
    int side = line.key.compare(from, node.skipped, splitters_[node.first].key, from, node.skipped);
    if (side == 0) return std::nullopt;
    return 2 * (side < 0 ? node.first : node.last);
  }
  std::uint32_t first = node.first;
  for (std::uint32_t last = node.last; first < last;) {
    std::uint32_t middle = std::midpoint(first, last);
    int side = order_->compare_keys(line, splitters_[middle]);
    if (side == 0) return 2 * middle + 1;
    if (side < 0) last = middle;
    if (side > 0) first = middle + 1;
  }
  return 2 * first;
}

/// Where a word goes, given the `place` at which its search has ended.
Splitters::Target Splitters::target_of(std::uint64_t own, std::size_t place) const {
  return targets_[2 * place + (own >= words_[place]) + (own > words_[place])];
}

/// At the root all searches are over the same range, which makes each step half the work.
void Splitters::pass_root(std::span<const std::string_view> keys, Target* targets) const {
  constexpr std::size_t lanes = Searches::lanes;
  const std::uint64_t* words = words_.data();
  for (std::size_t first = 0; first + lanes <= keys.size(); first += lanes) {
    std::array<std::uint64_t, lanes> own;
    std::array<const std::uint64_t*, lanes> places;
    places.fill(words);
    for (std::size_t lane = 0; lane < lanes; ++lane) own[lane] = tagged_word(keys[first + lane], 0);
    for (std::size_t count = nodes_[0].word_count; count > 1; count -= count / 2) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::uint64_t* middle = places[lane] + count / 2;
        places[lane] = *middle <= own[lane] ? middle : places[lane];
      }
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      targets[first + lane] = target_of(own[lane], places[lane] - words);
    }
  }
}

void Splitters::classify(std::span<const std::string_view> lines,
                         const std::string_view* short_keys, std::uint16_t* buckets) const {
  std::array<Target, LineScanner::batch_size> targets;
  std::fill_n(targets.begin(), lines.size(), nodes_.empty() ? 0 : first_node);
  if (!nodes_.empty() && nodes_[0].skipped == 0)
    pass_root({short_keys, lines.size()}, targets.data());

  std::array<std::uint16_t, LineScanner::batch_size> waiting;
  std::size_t count = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    waiting[count] = line;
    count += static_cast<std::size_t>(targets[line] >= first_node);
  }
  // The lines that have not reached a bucket all go down one level, and then the next.
  while (count > 0) {
    std::size_t still_waiting = 0;
    for (std::size_t next = 0; next < count;) {
      Searches searches;
      std::array<std::uint16_t, Searches::lanes> searching;
      std::size_t used = 0;
      while (used < Searches::lanes && next < count) {
        std::uint16_t line = waiting[next++];
        const Node& node = nodes_[targets[line] - first_node];
        if (node.skipped > 0 || node.word_count == 0) {
          if (auto bucket = settle_early(node, {lines[line], short_keys[line]})) {
            targets[line] = *bucket;
            continue;
          }
        }
        searches.own[used] = tagged_word(short_keys[line], node.depth);
        searches.places[used] = node.first_word;
        searches.counts[used] = node.word_count;
        searching[used++] = line;
      }
      searches.run(words_.data());
      for (std::size_t lane = 0; lane < used; ++lane) {
        Target target = target_of(searches.own[lane], searches.places[lane]);
        targets[searching[lane]] = target;
        waiting[still_waiting] = searching[lane];
        still_waiting += static_cast<std::size_t>(target >= first_node);
      }
    }
    count = still_waiting;
  }
  auto last = static_cast<Target>(bucket_count() - 1);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    buckets[line] = order_->descending() ? last - targets[line] : targets[line];
  }
}

}  // namespace granule::lines
