#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace granule::lines {

/// How a key is compared. Each member is the option of GNU sort that its comment names.
struct Modifiers {
  bool skip_start_blanks = false;  ///< -b, or b on a key's start
  bool skip_end_blanks = false;    ///< -b, or b on a key's end
  bool dictionary = false;         ///< -d
  bool fold_case = false;          ///< -f
  bool general_numeric = false;    ///< -g
  bool human_numeric = false;      ///< -h
  bool printable = false;          ///< -i
  bool month = false;              ///< -M
  bool numeric = false;            ///< -n
  bool reverse = false;            ///< -r
  bool version = false;            ///< -V

  /// Sets the option called `letter`, and returns whether there is one.
  bool set(char letter);
  bool operator==(const Modifiers&) const = default;
};

/// A place in a line: so many whole fields, and then so many bytes.
struct Position {
  std::size_t fields = 0;
  std::size_t bytes = 0;

  bool operator==(const Position&) const = default;
};

/// A part of a line to sort by.
struct Key {
  Position start;
  std::optional<Position> end;  ///< Without one, the key runs to the end of the line.
  Modifiers modifiers;

  bool operator==(const Key&) const = default;
};

/// The key that `text` describes, as after -k: "2,2n" or "1.3b". Throws `std::invalid_argument`.
Key parse_key(std::string_view text);

/// An order of lines. The default is that of their bytes.
struct Ordering {
  std::vector<Key> keys;
  Modifiers modifiers;  ///< For keys that have none, or for the line if there are no keys.
  std::optional<char> separator;  ///< -t; without one, each field begins with its blanks.
  bool stable = false;            ///< -s: lines with equal keys stay in order.
  bool unique = false;            ///< -u: only the first of the lines with equal keys is kept.
  char delimiter = '\n';          ///< What ends a line; -z makes it '\0'.
};

}  // namespace granule::lines
