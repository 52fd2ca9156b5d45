#include <fmt/format.h>

#include <array>
#include <granule/lines/buffer.hpp>
#include <granule/lines/order.hpp>
#include <stdexcept>

namespace granule::lines {
namespace {

const Encoding& encoding_for(const Modifiers& modifiers) {
  const Encoding* encoding = &text_encoding;
  std::string letters;
  auto consider = [&](bool is_set, char letter, const Encoding& its_encoding) {
    if (!is_set) return;
    letters += letter;
    encoding = &its_encoding;
  };
  consider(modifiers.general_numeric, 'g', general_numeric_encoding);
  consider(modifiers.human_numeric, 'h', human_numeric_encoding);
  consider(modifiers.month, 'M', month_encoding);
  consider(modifiers.numeric, 'n', numeric_encoding);
  bool must_stand_alone = !letters.empty();
  consider(modifiers.dictionary, 'd', text_encoding);
  consider(modifiers.printable, 'i', text_encoding);
  consider(modifiers.version, 'V', version_encoding);
  if (must_stand_alone && letters.size() > 1) {
    throw std::invalid_argument(fmt::format("options '-{}' are incompatible", letters));
  }
  return *encoding;
}

const char* find_blank(const char* at, const char* end) {
  return find_marked(
      at, end, [](Block block) { return (block == ' ') | (block == '\t') | (block == '\n'); });
}

const char* skip_into_field(const char* at, const char* end, bool skip_blanks, std::size_t bytes) {
  if (skip_blanks) at = skip_while(at, end, is_blank);
  return at + std::min<std::size_t>(bytes, end - at);
}

}  // namespace

Order::Order(const Ordering& ordering)
    : separator_(ordering.separator), delimiter_(ordering.delimiter), unique_(ordering.unique) {
  separator_block_ += static_cast<unsigned char>(separator_.value_or(0));
  const Modifiers& global = ordering.modifiers;
  std::vector<Key> keys = ordering.keys;
  if (keys.empty() && global != Modifiers{.reverse = global.reverse}) keys.emplace_back();
  line_breaks_ties_ = keys.empty() || !(ordering.stable || ordering.unique);
  descending_ = line_breaks_ties_ && global.reverse;
  if (line_breaks_ties_ && !keys.empty()) room_per_byte_ = 1;
  for (Key& key : keys) {
    if (key.modifiers == Modifiers{}) key.modifiers = global;
    add_key(key);
  }
}

void Order::add_key(Key key) {
  key.modifiers.reverse = key.modifiers.reverse != descending_;
  const Encoding& encoding = encoding_for(key.modifiers);
  room_per_byte_ += encoding.per_byte;
  room_per_line_ += encoding.per_field;
  bool is_whole_line = key.start == Position{} && !key.end && !key.modifiers.skip_start_blanks;
  keys_.push_back({key, &encoding, is_whole_line});
}

/// Stops at the separator after the last of those fields, unless `into_next`.
inline const char* Order::skip_fields(const char* at, const char* end, std::size_t count,
                                      bool into_next) const {
  for (; count > 0 && at < end; --count) {
    if (separator_) {
      at = find_marked(at, end, [&](Block block) { return block == separator_block_; });
      if (at < end && (count > 1 || into_next)) ++at;
    } else {
      at = find_blank(skip_while(at, end, is_blank), end);
    }
  }
  return at;
}

inline std::string_view Order::field_of(std::string_view line, const Key& key) const {
  const char* end = line.data() + line.size();
  const char* field = skip_fields(line.data(), end, key.start.fields, true);
  const char* first = skip_into_field(field, end, key.modifiers.skip_start_blanks, key.start.bytes);
  if (!key.end) return {first, end};

  auto [fields, bytes] = *key.end;
  const char* last = fields > key.start.fields
                         ? skip_fields(field, end, fields - key.start.fields, bytes > 0)
                         : skip_fields(line.data(), end, fields, bytes > 0);
  if (bytes > 0) last = skip_into_field(last, end, key.modifiers.skip_end_blanks, bytes);
  return {first, std::max(first, last)};
}

std::string_view Order::encode(std::string_view line, std::span<char> room,
                               std::size_t skip) const {
  KeyWriter out(room, skip);
  for (const EncodedKey& key : keys_) {
    out.invert_if(key.modifiers.reverse);
    key.encoding->write(key.is_whole_line ? line : field_of(line, key), key.modifiers, out);
    out.invert_if(key.modifiers.reverse);
  }
  if (line_breaks_ties_) out.append(line);
  return out.finish();
}

[[gnu::flatten]] void Order::encode_all(std::span<const std::string_view> lines, char* room,
                                        std::size_t longest, std::string_view* keys) const {
  if (keys_.size() == 1) {
    const EncodedKey& key = keys_[0];
    for (std::size_t index = 0; !key.is_whole_line && index < lines.size(); ++index) {
      keys[index] = field_of(lines[index], key);
    }
    const std::string_view* fields = key.is_whole_line ? lines.data() : keys;
    return key.encoding->write_batch({lines, fields, line_breaks_ties_, room, longest, keys},
                                     key.modifiers);
  }
  for (std::string_view line : lines) {
    *keys = encode(line, {room, longest});
    room += keys++->size();
  }
}

int Order::compare_rest(std::string_view left, std::string_view right) const {
  if (left == right) return 0;
  constexpr std::size_t first_window = 16384;
  std::array<char, 2 * (first_window + padding)> first_room;
  Buffer later_room;
  char* room = first_room.data();
  for (std::size_t skip = short_key_size, window = first_window;;) {
    std::string_view first = encode(left, {room, window}, skip);
    int result = first.compare(encode(right, {room + window + padding, window}, skip));
    if (result != 0 || first.size() < window) return result;
    skip += window;
    // Each window takes a pass over the lines, so long lines get wide ones.
    window = std::max<std::size_t>(512 << 10, left.size() / 64);
    room = later_room.reserve(2 * window + padding);
  }
}

}  // namespace granule::lines
