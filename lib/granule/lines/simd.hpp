#pragma once

#include <array>
#include <cstdint>
#include <granule/lines/bytes.hpp>
#include <span>
#include <vector>

namespace granule::lines {

/// The engine's inner loops, in one set of vector instructions.
struct InnerLoops {
  /// Those that this processor can run, the fastest first.
  static std::vector<InnerLoops> supported();
  static const InnerLoops& fastest() {
    static const InnerLoops loops = supported().front();
    return loops;
  }

  /// Notes the place after each delimiter, up to a batch, and takes what it has scanned off `text`.
  std::size_t (*find_line_starts)(std::string_view& text, char delimiter, const char** starts);
  /// Sorts words that all differ. They and the `spare`, of their size, are followed by `padding`.
  void (*sort_words)(std::span<std::uint64_t> words, std::uint64_t* spare);
};

/// Splits padded text, which ends with a delimiter, into lines, a batch at a time.
class LineScanner {
 public:
  /// The most lines in a batch.
  static constexpr std::size_t batch_size = 256;

  LineScanner(std::string_view text, char delimiter) : unscanned_(text), delimiter_(delimiter) {
    starts_[0] = text.data();
  }

  /// Finds the next batch, and returns whether there is one.
  bool advance() {
    starts_[0] = starts_[size_];
    size_ = InnerLoops::fastest().find_line_starts(unscanned_, delimiter_, &starts_[1]);
    return size_ > 0;
  }
  /// The number of lines in the batch.
  std::size_t size() const { return size_; }
  /// A line of the batch, without its delimiter.
  std::string_view operator[](std::size_t index) const {
    return {starts_[index], starts_[index + 1] - 1};
  }

 private:
  std::string_view unscanned_;
  char delimiter_;
  std::size_t size_ = 0;
  std::array<const char*, batch_size + 1> starts_;
};

/// The number of delimiters in padded `text`.
inline std::uint64_t count_lines(std::string_view text, char delimiter) {
  std::uint64_t lines = 0;
  for (LineScanner batch(text, delimiter); batch.advance();) lines += batch.size();
  return lines;
}

}  // namespace granule::lines
