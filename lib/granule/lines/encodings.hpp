#pragma once

#include <granule/lines/key_writer.hpp>
#include <granule/lines/ordering.hpp>

/// Each function here turns a padded field into bytes that compare, by memcmp, as GNU sort compares
/// such fields. No result is a prefix of another, so the results for several keys can be joined.
namespace granule::lines {

/// Lines that are sorted by one key, and where their sort keys go.
struct KeyBatch {
  std::span<const std::string_view> lines;
  const std::string_view* fields;  ///< One for each line.
  bool line_breaks_ties;
  char* room;
  std::size_t longest;
  std::string_view* keys;  ///< May be the same as `fields`.
};

/// Functions that encode a field or a batch, and the most that they write for one field.
struct Encoding {
  using Write = void (*)(std::string_view field, const Modifiers& modifiers, KeyWriter& out);

  Write write;
  void (*write_batch)(KeyBatch batch, Modifiers modifiers);
  std::size_t per_byte;
  std::size_t per_field;
};

/// Here `write` is inlined, and the writer stays in registers.
template <Encoding::Write write>
[[gnu::flatten]] void write_batch(KeyBatch batch, Modifiers modifiers) {
  auto [lines, fields, line_breaks_ties, room, longest, keys] = batch;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    KeyWriter out({room, longest}, 0);
    out.invert_if(modifiers.reverse);
    write(fields[index], modifiers, out);
    if (line_breaks_ties) out.append(lines[index]);
    std::string_view key = out.finish();
    keys[index] = key;
    room += key.size();
  }
}

template <Encoding::Write write>
constexpr Encoding make_encoding(std::size_t per_byte, std::size_t per_field) {
  return {write, write_batch<write>, per_byte, per_field};
}

extern const Encoding text_encoding;             ///< the default, with -d, -f and -i
extern const Encoding version_encoding;          ///< -V, with -d, -f and -i
extern const Encoding month_encoding;            ///< -M
extern const Encoding numeric_encoding;          ///< -n
extern const Encoding human_numeric_encoding;    ///< -h
extern const Encoding general_numeric_encoding;  ///< -g

}  // namespace granule::lines
