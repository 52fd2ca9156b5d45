#pragma once

// What the text of every kind of report is made of.

#include <cstdint>
#include <string>
#include <vector>

namespace granule::measure {

using Cells = std::vector<std::string>;

/// Lines with aligned columns. `alignment` has a `<` or a `>` for each column. Control characters
/// are replaced, so that a user's name for something cannot command the terminal.
std::string format_table(const std::vector<Cells>& rows, std::string_view alignment);

/// Three digits and a unit, such as "12.3 ms".
std::string format_seconds(double seconds);
/// Three digits and a decimal unit, such as "40.0 MB".
std::string format_bytes(std::uint64_t bytes);
/// Such as "7.5%".
std::string format_percent(double fraction);
/// Such as "1 rank" or "2 ranks".
std::string format_count(std::uint64_t count, std::string_view noun);

}  // namespace granule::measure
