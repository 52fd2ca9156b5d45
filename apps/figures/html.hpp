#pragma once

// The parts of a page. A string is always text, and is escaped; only `Html` is markup.

#include <fmt/format.h>

#include <granule/measure/table.hpp>
#include <string>
#include <utility>
#include <vector>

namespace app {

using granule::measure::Cells;

class Html {
 public:
  Html() = default;
  /// Escapes `text`.
  explicit Html(std::string_view text);
  /// For markup that this program made.
  static Html trusted(std::string markup);

  const std::string& markup() const { return markup_; }
  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) {
    first += second;
    return first;
  }

 private:
  std::string markup_;
};

using Attributes = std::vector<std::pair<const char*, std::string>>;

Html element(const char* tag, const Html& content, const Attributes& attributes = {});
/// Its class is `style`, if that is given.
Html element(const char* tag, std::string_view text, const char* style = nullptr);

/// A row of large numbers, each under its name.
Html facts(const std::vector<std::pair<std::string, std::string>>& named_values);
/// The first row is the header. `alignment` has a `<` or a `>` for each column.
Html table(const std::vector<Cells>& rows, std::string_view alignment);

/// A whole page, which loads no script and no style.
std::string page(std::string_view title, const Html& body);

inline std::string two_decimals(double value) { return fmt::format("{:.2f}", value); }

}  // namespace app
