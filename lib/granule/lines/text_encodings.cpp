#include <array>
#include <granule/lines/encodings.hpp>
#include <string>

namespace granule::lines {
namespace {

template <class Test>
constexpr std::array<bool, 256> table_of(Test test) {
  std::array<bool, 256> table{};
  for (std::size_t value = 0; value < table.size(); ++value) table[value] = test(char(value));
  return table;
}

/// Which bytes count, given -d and -i.
const std::array<bool, 256>& kept_bytes(const Modifiers& modifiers) {
  static constexpr auto all = table_of([](char) { return true; });
  static constexpr auto printable = table_of([](char byte) { return byte >= ' ' && byte <= '~'; });
  static constexpr auto dictionary =
      table_of([](char byte) { return is_letter(byte) || is_digit(byte) || is_blank(byte); });
  if (modifiers.dictionary) return dictionary;
  return modifiers.printable ? printable : all;
}

void write_each_byte(std::string_view field, const Modifiers& modifiers, KeyWriter& writer) {
  KeyWriter out = writer;  // A copy stays in registers.
  const bool fold_case = modifiers.fold_case;
  const std::array<bool, 256>& kept = kept_bytes(modifiers);
  for (char byte : field) {
    auto value = static_cast<unsigned char>(fold_case ? to_upper(byte) : byte);
    if (value < 2 && kept[value]) out.put(1);
    out.put_first(std::uint64_t{value} << 56, static_cast<std::size_t>(kept[value]));
  }
  out.put(0);
  writer = out;
}

/// Text ends with a 0, so the bytes 0 and 1 are each written after a 1.
void write_text(std::string_view field, const Modifiers& modifiers, KeyWriter& out) {
  if (modifiers.dictionary || modifiers.printable) return write_each_byte(field, modifiers, out);
  while (!field.empty() && !out.is_full()) {
    std::size_t count = std::min(field.size(), sizeof(Block));
    Block block = load_block(field.data());
    if (first_marked(block < 2) < count) return write_each_byte(field, modifiers, out);
    out.put_first(modifiers.fold_case ? upper_case(block) : block, count);
    field.remove_prefix(count);
  }
  out.put(0);
}

void write_month(std::string_view field, const Modifiers& /*modifiers*/, KeyWriter& out) {
  static constexpr std::array<char[4], 12> names{"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                                 "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
  const char* end = field.data() + field.size();
  const char* at = skip_while(field.data(), end, is_blank);
  if (end - at < 3) return out.put(0);
  Block name = upper_case(load_block(at));
  name[3] = 0;
  std::size_t month = 0;
  for (std::size_t index = 0; index < names.size(); ++index) {
    month += (index + 1) * static_cast<std::size_t>(std::memcmp(&name, names[index], 4) == 0);
  }
  out.put(month);
}

// A version is words and numbers in turn. In a word a tilde comes first, even before the word's
// end; then come letters, and then all other bytes.
constexpr std::uint8_t end_of_word = 1;
constexpr auto version_ranks = [] {
  std::array<std::uint8_t, 256> ranks{};
  std::uint8_t next = end_of_word + 1;
  for (bool letters : {true, false}) {
    for (std::size_t value = 0; value < ranks.size(); ++value) {
      auto byte = static_cast<char>(value);
      if (is_letter(byte) == letters && !is_digit(byte) && byte != '~') ranks[value] = next++;
    }
  }
  return ranks;
}();

/// Where a name's suffixes begin, such as ".tar.gz"; or its end, if it has none.
std::size_t find_suffix(std::string_view name) {
  static constexpr auto in_suffix =
      table_of([](char byte) { return is_letter(byte) || is_digit(byte) || byte == '~'; });
  for (std::size_t suffix = name.size();;) {
    std::size_t at = suffix;
    while (at > 0 && in_suffix[static_cast<unsigned char>(name[at - 1])]) --at;
    if (at == 0 || at == suffix || name[at - 1] != '.' || is_digit(name[at])) return suffix;
    suffix = at - 1;
  }
}

void write_words_and_numbers(std::string_view text, bool fold_case, KeyWriter& writer) {
  KeyWriter out = writer;
  const char* at = text.data();
  const char* end = at + text.size();
  do {
    for (; at < end && !is_digit(*at); ++at) {
      out.put(version_ranks[static_cast<unsigned char>(fold_case ? to_upper(*at) : *at)]);
    }
    out.put(end_of_word);
    at = skip_while(at, end, [](char byte) { return byte == '0'; });
    const char* after_number = skip_digits(at, end);
    out.put_count(after_number - at);
    for (; after_number - at > 8; at += 8) out.put_first(load_word(at), 8);
    out.put_first(load_word(at), after_number - at);
    at = after_number;
  } while (at < end);
  out.put(end_of_word);
  writer = out;
}

void write_name(std::string_view name, bool fold_case, KeyWriter& out) {
  // First come "", "." and "..", then hidden names, and then the rest.
  if (std::string_view("..").starts_with(name)) return out.put(name.size());
  out.put(name[0] == '.' ? 3 : 4);
  std::size_t suffix = find_suffix(name);
  write_words_and_numbers(name.substr(0, suffix), fold_case, out);
  // Whole names break ties. Their dot either follows a number, or goes on with a word: a0.x < a.x
  if (suffix == name.size()) return out.put(0);
  out.put(suffix > 0 && is_digit(name[suffix - 1]) ? 1 : 2);
  write_words_and_numbers(name.substr(suffix), fold_case, out);
}

void write_version(std::string_view field, const Modifiers& modifiers, KeyWriter& out) {
  if (!modifiers.dictionary && !modifiers.printable) {
    return write_name(field, modifiers.fold_case, out);
  }
  std::string name;
  name.reserve(field.size() + padding);
  for (char byte : field) {
    if (kept_bytes(modifiers)[static_cast<unsigned char>(byte)]) name += byte;
  }
  write_name(name, modifiers.fold_case, out);
}

}  // namespace

const Encoding text_encoding = make_encoding<write_text>(2, 1);
const Encoding version_encoding = make_encoding<write_version>(2, 10);
const Encoding month_encoding = make_encoding<write_month>(0, 1);

}  // namespace granule::lines
