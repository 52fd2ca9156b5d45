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
    if (ends_batch() && !next_batch()) return false;
    ++next_;
    return true;
  }
  /// Whether the next `advance` may overwrite the lines that it has given so far.
  bool ends_batch() const { return next_ == count_; }
  /// Makes the next `advance` give the current line again.
  void put_back() { --next_; }
  /// The current line. Its delimiter follows it in memory.
  KeyedLine current() const {
    return {lines_[next_ - 1], (order_->is_plain() ? lines_ : keys_)[next_ - 1]};
  }

 private:
  static constexpr std::size_t largest_batch = 64;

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
  std::size_t scanned_ = 0;      ///< How many of its lines have been taken.
  std::string_view unfinished_;  ///< What follows those lines.
  std::size_t batch_size_;
  std::size_t count_ = 0;  ///< Of the lines in the batch.
  std::size_t next_ = 0;
  std::array<std::string_view, largest_batch> lines_;
  std::array<std::string_view, largest_batch> keys_;
  std::vector<char> key_room_;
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
