#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <granule/files/file.hpp>
#include <granule/lines/ordering.hpp>
#include <limits>
#include <stdexcept>

namespace granule::lines {
namespace {

class KeyParser {
 public:
  explicit KeyParser(std::string_view text) : text_(text), rest_(text) {}

  Key parse() {
    Key key;
    key.start.fields = positive_count("field") - 1;
    if (take('.')) key.start.bytes = positive_count("character") - 1;
    read_modifiers(key.modifiers, key.modifiers.skip_start_blanks);
    if (take(',')) {
      Position end{.fields = positive_count("field")};
      if (take('.')) end.bytes = count("character");
      if (end.bytes > 0) --end.fields;
      key.end = end;
      read_modifiers(key.modifiers, key.modifiers.skip_end_blanks);
    }
    if (!rest_.empty()) fail("unknown modifier " + files::in_quotes(rest_.substr(0, 1)));
    return key;
  }

 private:
  [[noreturn]] void fail(const std::string& reason) const {
    throw std::invalid_argument(fmt::format("invalid key {}: {}", files::in_quotes(text_), reason));
  }

  bool take(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  /// A count that is too large stands for the largest, which is past the end of any line.
  std::size_t count(std::string_view noun) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\n\v\f\r"), rest_.size()));
    take('+');
    std::size_t value = std::numeric_limits<std::size_t>::max();
    auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error == std::errc::invalid_argument) fail(fmt::format("expected a {} number", noun));
    rest_.remove_prefix(stop - rest_.data());
    return value;
  }

  std::size_t positive_count(std::string_view noun) {
    std::size_t value = count(noun);
    if (value == 0) fail(fmt::format("{}s are numbered from 1", noun));
    return value;
  }

  void read_modifiers(Modifiers& modifiers, bool& skip_blanks) {
    for (; !rest_.empty(); rest_.remove_prefix(1)) {
      if (rest_.front() == 'b') {
        skip_blanks = true;
      } else if (!modifiers.set(rest_.front())) {
        return;
      }
    }
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

bool Modifiers::set(char letter) {
  switch (letter) {
    case 'b':
      return skip_start_blanks = skip_end_blanks = true;
    case 'd':
      return dictionary = true;
    case 'f':
      return fold_case = true;
    case 'g':
      return general_numeric = true;
    case 'h':
      return human_numeric = true;
    case 'i':
      return printable = true;
    case 'M':
      return month = true;
    case 'n':
      return numeric = true;
    case 'r':
      return reverse = true;
    case 'V':
      return version = true;
    default:
      return false;
  }
}

Key parse_key(std::string_view text) { return KeyParser(text).parse(); }

}  // namespace granule::lines
