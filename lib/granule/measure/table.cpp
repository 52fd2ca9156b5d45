#include <fmt/format.h>

#include <algorithm>
#include <granule/measure/table.hpp>
#include <span>

namespace granule::measure {
namespace {

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return text;
}

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

// `value` is in the first of `units`, each of which is a thousand times the one before.
std::string in_best_unit(double value, std::span<const char* const> units) {
  for (; value >= 999.5 && units.size() > 1; units = units.subspan(1)) value /= 1000;
  int decimals = static_cast<int>(value < 99.95) + static_cast<int>(value < 9.995);
  return fmt::format("{:.{}f} {}", value, decimals, units.front());
}

}  // namespace

std::string format_table(const std::vector<Cells>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), width_of(row[column]));
    }
  }
  std::string text;
  for (const Cells& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string padding(widths[column] - width_of(row[column]), ' ');
      std::string cell = printable(row[column]);
      line += (alignment[column] == '<' ? cell + padding : padding + cell) + "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string format_seconds(double seconds) {
  constexpr std::array units{"us", "ms", "s"};
  return seconds == 0 ? "0" : in_best_unit(seconds * 1e6, units);
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  if (bytes < 1000) return fmt::format("{} B", bytes);
  return in_best_unit(static_cast<double>(bytes) / 1000, units);
}

std::string format_percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

std::string format_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace granule::measure
