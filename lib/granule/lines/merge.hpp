#pragma once

#include <granule/lines/order.hpp>
#include <granule/lines/simd.hpp>
#include <granule/lines/text.hpp>

namespace granule::lines {

/// Reads lines one at a time, with their short keys.
class LineReader {
 public:
  /// Reads the rest of `file`, `block_size` bytes at a time.
  LineReader(const Order& order, files::File file, std::size_t block_size);
  LineReader(const Order& order, Text text, std::size_t block_size);

  /// Moves to the next line, and returns whether there is one.
  bool advance() {
    if (next_ == scanner_.size() && !next_batch()) return false;
    current_ = order_->with_key(scanner_[next_++], key_room_.data());
    return true;
  }
  /// Makes the next `advance` give the current line again.
  void put_back() { --next_; }
  /// The current line. Its delimiter follows it in memory.
  const KeyedLine& current() const { return current_; }

 private:
  bool next_batch();
  void refill();

  const Order* order_;
  files::File file_;
  Text text_;
  std::uint64_t text_read_ = 0;
  bool ended_ = false;
  std::size_t block_size_;
  Buffer buffer_;
  LineScanner scanner_;          ///< Over the whole lines in the buffer.
  std::size_t next_ = 0;         ///< In its batch.
  std::string_view unfinished_;  ///< What follows those lines.
  std::vector<char> key_room_;
  KeyedLine current_;
};

/// A copy of a line, to compare later ones with.
class KeptLine {
 public:
  void assign(const KeyedLine& line);
  /// Whether a line has been assigned.
  explicit operator bool() const { return memory_.data() != nullptr; }
  const KeyedLine& operator*() const { return line_; }

 private:
  Buffer memory_;
  KeyedLine line_;
};

/// Passes the lowest current line of `readers` to `sink` until all have ended; of equal lines, the
/// first reader's. Unless `previous` is null, it drops each line that equals the one before, which
/// it keeps there. At a line of more than `longest` bytes it returns false, and the readers keep
/// all that it has not passed on.
bool merge(std::span<LineReader> readers, const Order& order, KeptLine* previous, const Sink& sink,
           std::size_t block_size, std::size_t longest = SIZE_MAX);

/// Passes the remaining lines of `reader` to `sink`, and returns the size of the longest.
std::size_t copy_rest(LineReader reader, const Sink& sink, std::size_t block_size);

}  // namespace granule::lines
