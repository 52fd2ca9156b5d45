#pragma once

#include <array>
#include <cstdint>
#include <granule/lines/bytes.hpp>
#include <span>

/// The engine's inner loops, in the vector instructions that this processor has.
namespace granule::lines {

/// Splits padded text, which ends with a delimiter, into lines, a batch at a time.
class LineScanner {
 public:
  /// The most lines in a batch.
  static constexpr std::size_t batch_size = 256;

  LineScanner(std::string_view text, char delimiter) : unscanned_(text), delimiter_(delimiter) {
    starts_[0] = text.data();
  }

  /// Finds the next batch, and returns whether there is one.
  bool advance();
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

/// Sorts words that all differ and are followed by `padding`.
void sort_words(std::span<std::uint64_t> words);

}  // namespace granule::lines
