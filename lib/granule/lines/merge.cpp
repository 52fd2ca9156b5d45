#include <granule/lines/merge.hpp>

namespace granule::lines {
namespace {

/// Gathers lines into blocks for a sink.
class BlockWriter {
 public:
  BlockWriter(const Sink& sink, std::size_t block_size) : sink_(&sink), capacity_(block_size) {
    block_.reserve(block_size);
  }

  /// Adds a padded line and the delimiter that follows it.
  void add(std::string_view line) {
    std::size_t size = line.size() + 1;
    if (used_ + size > capacity_) flush();
    if (size > capacity_) return (*sink_)({line.data(), size});
    copy_padded(block_.data() + used_, line.data(), size);
    used_ += size;
  }

  void flush() { (*sink_)({block_.data(), std::exchange(used_, 0)}); }

 private:
  const Sink* sink_;
  Buffer block_;
  std::size_t capacity_;
  std::size_t used_ = 0;
};

/// Finds the reader with the lowest current line, in one comparison for each level of a tree.
class Tournament {
 public:
  /// Takes readers that each have a current line, in the order of their inputs.
  Tournament(const Order& order, std::vector<LineReader*> readers)
      : order_(&order), readers_(std::move(readers)), losers_(readers_.size()) {
    if (!readers_.empty()) winner_ = play_below(1).reader;
  }

  const std::vector<LineReader*>& readers() const { return readers_; }
  LineReader& winner() const { return *readers_[winner_]; }

  /// Call it when the winner has moved to its next line.
  void replay() {
    Player winner = player(winner_);
    for (std::size_t node = (losers_.size() + winner_) / 2; node > 0; node /= 2) {
      play(winner, losers_[node]);
    }
    winner_ = winner.reader;
  }

  /// Call it when the winner has ended.
  void drop_winner() {
    std::erase(readers_, &winner());
    *this = Tournament(*order_, std::move(readers_));
  }

 private:
  /// A reader's number, and the first two words of its line's sort key, which decide most games.
  struct Player {
    std::uint64_t high;
    std::uint64_t low;
    std::uint64_t reader;
  };

  Player player(std::size_t reader) const {
    const std::string_view key = readers_[reader]->current().key;
    const std::uint64_t flips = -std::uint64_t{order_->descending()};
    return {word_at(key, 0) ^ flips, word_at(key, 8) ^ flips, reader};
  }

  /// Swaps the two if they are the wrong way round, with no branch to mispredict.
  [[gnu::always_inline]] void play(Player& winner, Player& loser) const {
    bool upset =
        (__uint128_t{loser.high} << 64 | loser.low) < (__uint128_t{winner.high} << 64 | winner.low);
    if (((loser.high ^ winner.high) | (loser.low ^ winner.low)) == 0) {
      int side =
          order_->compare(readers_[loser.reader]->current(), readers_[winner.reader]->current());
      upset = side < int{loser.reader < winner.reader};
    }
    auto swap_if_upset = [mask = -std::uint64_t{upset}](std::uint64_t& one, std::uint64_t& other) {
      std::uint64_t change = (one ^ other) & mask;
      one ^= change;
      other ^= change;
    };
    swap_if_upset(winner.high, loser.high);
    swap_if_upset(winner.low, loser.low);
    swap_if_upset(winner.reader, loser.reader);
  }

  /// The children of node i are 2i and 2i + 1, and the readers follow the last node.
  Player play_below(std::size_t node) {
    if (node >= losers_.size()) return player(node - losers_.size());
    Player winner = play_below(2 * node);
    losers_[node] = play_below(2 * node + 1);
    play(winner, losers_[node]);
    return winner;
  }

  const Order* order_;
  std::vector<LineReader*> readers_;
  std::vector<Player> losers_;
  std::size_t winner_ = 0;
};

}  // namespace

LineReader::LineReader(const Order& order, files::File file, std::size_t block_size)
    : LineReader(order, Text(), block_size) {
  file_ = std::move(file);
}

LineReader::LineReader(const Order& order, Text text, std::size_t block_size)
    : order_(&order),
      text_(std::move(text)),
      block_size_(block_size),
      scanner_({}, order.delimiter()),
      // A batch's keys take no more memory than its block.
      batch_size_(order.is_plain()
                      ? largest_batch
                      : std::clamp<std::size_t>(block_size / short_key_size, 1, largest_batch)),
      key_room_(order.is_plain() ? 0 : batch_size_ * short_key_size + padding) {}

bool LineReader::next_batch() {
  next_ = count_ = 0;
  if (scanned_ == scanner_.size()) {
    scanned_ = 0;
    while (!scanner_.advance()) {
      if (ended_) return false;
      refill();
    }
  }
  const std::size_t first = scanned_;
  const std::size_t count = std::min(batch_size_, scanner_.size() - first);
  for (std::size_t line = 0; line < count; ++line) lines_[line] = scanner_[first + line];
  if (!order_->is_plain()) {
    order_->encode_all({lines_.data(), count}, key_room_.data(), short_key_size, keys_.data());
  }
  scanned_ += count;
  count_ = count;
  return true;
}

void LineReader::refill() {
  std::size_t size = unfinished_.size();
  if (size > 0 && unfinished_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), unfinished_.data(), size);
  }
  char* start = buffer_.reserve(size + block_size_);
  std::size_t count = std::min(block_size_, text_.size() - text_read_);
  if (file_) {
    count = file_.read({start + size, block_size_});
  } else {
    text_.read(std::exchange(text_read_, text_read_ + count), {start + size, count});
  }
  std::size_t searched = std::exchange(size, size + count);
  ended_ = count < block_size_;
  if (ended_ && size > 0 && start[size - 1] != order_->delimiter()) {
    start[size++] = order_->delimiter();
  }
  auto* last =
      static_cast<char*>(::memrchr(start + searched, order_->delimiter(), size - searched));
  char* end = last != nullptr ? last + 1 : start;
  scanner_ = LineScanner({start, end}, order_->delimiter());
  unfinished_ = {end, start + size};
}

void KeptLine::assign(const KeyedLine& line) {
  auto keep = [](std::string_view bytes, char* place) {
    copy_padded(place, bytes.data(), bytes.size());
    return std::string_view(place, bytes.size());
  };
  char* place = memory_.reserve(line.line.size() + short_key_size);
  line_.line = line_.key = keep(line.line, place);
  if (line.key.data() != line.line.data()) line_.key = keep(line.key, place + line.line.size());
}

bool merge(std::span<LineReader> readers, const Order& order, KeptLine* previous, const Sink& sink,
           std::size_t block_size, std::size_t longest) {
  BlockWriter out(sink, block_size);
  auto give_up = [&](const std::vector<LineReader*>& started) {
    for (LineReader* reader : started) reader->put_back();
    out.flush();
    return false;
  };
  std::vector<LineReader*> started;
  for (LineReader& reader : readers) {
    if (!reader.advance()) continue;
    started.push_back(&reader);
    if (reader.current().line.size() > longest) return give_up(started);
  }

  for (Tournament tournament(order, std::move(started)); !tournament.readers().empty();) {
    LineReader& winner = tournament.winner();
    const KeyedLine line = winner.current();
    if (previous == nullptr || !*previous || order.compare(**previous, line) != 0) {
      out.add(line.line);
      if (previous != nullptr) previous->assign(line);
    }
    if (!winner.advance()) {
      tournament.drop_winner();
    } else if (winner.current().line.size() > longest) {
      return give_up(tournament.readers());
    } else {
      tournament.replay();
    }
  }
  out.flush();
  return true;
}

std::size_t copy_rest(LineReader reader, const Sink& sink, std::size_t block_size) {
  BlockWriter out(sink, block_size);
  std::size_t longest = 0;
  while (reader.advance()) {
    longest = std::max(longest, reader.current().line.size());
    out.add(reader.current().line);
  }
  out.flush();
  return longest;
}

}  // namespace granule::lines
