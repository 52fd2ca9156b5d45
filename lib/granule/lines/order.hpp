#pragma once

#include <cstdint>
#include <granule/lines/encodings.hpp>
#include <granule/lines/ordering.hpp>
#include <span>

namespace granule::lines {

/// The most of a sort key that is kept to compare a line with others outside a bucket.
inline constexpr std::size_t short_key_size = 1024;

/// A line, without its delimiter, and the start of its sort key.
struct KeyedLine {
  std::string_view line;
  std::string_view key;
};

/// An `Ordering` as the engine uses it. Every line has a sort key, a string of bytes, and lines go
/// in the order of those, or in the opposite order if `descending`. Lines with equal sort keys stay
/// in order. All lines must be followed by `padding` bytes that can be read.
class Order {
 public:
  /// Throws `std::invalid_argument` if a key has modifiers that exclude each other.
  explicit Order(const Ordering& ordering);

  char delimiter() const { return delimiter_; }
  bool unique() const { return unique_; }
  /// True only where lines with equal sort keys are identical.
  bool descending() const { return descending_; }
  /// Whether each line is its own sort key.
  bool is_plain() const { return keys_.empty(); }

  /// The most room that the sort keys of so many `lines`, with so many `bytes`, can need.
  std::uint64_t room_for_keys(std::uint64_t bytes, std::uint64_t lines) const {
    return bytes * room_per_byte_ + lines * room_per_line_;
  }

  /// As much of the sort key as fits in the padded `room`, leaving out its first `skip` bytes. Not
  /// for a plain order.
  std::string_view encode(std::string_view line, std::span<char> room, std::size_t skip = 0) const;

  /// The same for many `lines`. Their `keys`, of at most `longest` bytes, lie end to end in `room`.
  void encode_all(std::span<const std::string_view> lines, char* room, std::size_t longest,
                  std::string_view* keys) const;

  /// The line with its short key, which is put in the padded `room` unless the order is plain.
  KeyedLine with_key(std::string_view line, char* room) const {
    return {line, is_plain() ? line : encode(line, {room, short_key_size})};
  }

  /// Whether there may be more to a short key.
  bool is_cut(std::string_view key) const { return !is_plain() && key.size() == short_key_size; }

  /// Compares whole sort keys, as memcmp does.
  int compare_keys(const KeyedLine& left, const KeyedLine& right) const {
    int result = compare_padded(left.key, right.key);
    return is_cut(left.key) && result == 0 ? compare_rest(left.line, right.line) : result;
  }

  /// Negative if `left` is output before `right`, and 0 if that depends on their places.
  int compare(const KeyedLine& left, const KeyedLine& right) const {
    return descending_ ? compare_keys(right, left) : compare_keys(left, right);
  }

 private:
  struct EncodedKey : Key {
    const Encoding* encoding;
    bool is_whole_line;
  };

  void add_key(Key key);
  std::string_view field_of(std::string_view line, const Key& key) const;
  const char* skip_fields(const char* at, const char* end, std::size_t count, bool into_next) const;
  int compare_rest(std::string_view left, std::string_view right) const;

  std::vector<EncodedKey> keys_;
  std::optional<char> separator_;
  Block separator_block_{};
  char delimiter_;
  bool unique_;
  bool line_breaks_ties_;
  bool descending_;
  std::uint64_t room_per_byte_ = 0;
  std::uint64_t room_per_line_ = 0;
};

}  // namespace granule::lines
