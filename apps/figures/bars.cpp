#include "figures/bars.hpp"

#include <algorithm>

namespace app {

using granule::measure::format_percent;

Html bars(const std::vector<Segment>& segments, const std::vector<Bar>& rows) {
  Html grid;
  for (const Bar& row : rows) {
    Html bar;
    std::string description;
    for (std::size_t index = 0; index < segments.size(); ++index) {
      double share = std::min(row.shares.at(index), 1.0);
      if (!(share >= 0.0005)) continue;
      bar += element("i", Html(),
                     {{"style", fmt::format("width:{:.2f}%;background:{}", 100 * share,
                                            segments[index].colour)}});
      description += fmt::format("{}{} {}", description.empty() ? "" : ", ", segments[index].name,
                                 format_percent(share));
    }
    if (!row.label.empty()) grid += element("span", row.label);
    grid += element("div", bar, {{"class", "bar"}, {"role", "img"}, {"title", description}}) +
            Html::trusted("\n");
  }

  Html legend;
  for (std::size_t index = 0; index < segments.size(); ++index) {
    const Segment& segment = segments[index];
    Html swatch = element("i", Html(), {{"style", fmt::format("background:{}", segment.colour)}});
    std::string share = rows.size() == 1 ? ' ' + format_percent(rows[0].shares[index]) : "";
    legend += element("span", swatch + Html(segment.name + share));
  }
  return element("div", grid, {{"class", "bars"}}) + element("p", legend, {{"class", "legend"}});
}

}  // namespace app
