#pragma once

#include <granule/lines/key_writer.hpp>
#include <granule/lines/ordering.hpp>

/// Each function here turns a padded field into bytes that compare, by memcmp, as GNU sort compares
/// such fields. No result is a prefix of another, so the results for several keys can be joined.
namespace granule::lines {

/// A function that encodes a field, and the most that it writes for one.
struct Encoding {
  void (*write)(std::string_view field, const Modifiers& modifiers, KeyWriter& out);
  std::size_t per_byte;
  std::size_t per_field;
};

extern const Encoding text_encoding;             ///< the default, with -d, -f and -i
extern const Encoding version_encoding;          ///< -V, with -d, -f and -i
extern const Encoding month_encoding;            ///< -M
extern const Encoding numeric_encoding;          ///< -n
extern const Encoding human_numeric_encoding;    ///< -h
extern const Encoding general_numeric_encoding;  ///< -g

}  // namespace granule::lines
