#pragma once

#include "common/small_file.hpp"
#include "figures/chart.hpp"

namespace app::reproduce {

/// Saves a chart in `folder` as `name`.svg and `name`.pdf, and returns it for the page.
inline Html save_figure(const std::string& folder, const std::string& name, const Chart& chart,
                        std::string_view caption) {
  std::string svg = draw(chart, ChartFormat::svg);
  save_file(fmt::format("{}/{}.svg", folder, name), svg);
  save_file(fmt::format("{}/{}.pdf", folder, name), draw(chart, ChartFormat::pdf));
  auto link = [&](const char* label, const char* ending) {
    return Html(" ") + element("a", Html(label), {{"href", name + ending}});
  };
  return figure(svg, Html(caption) + link("SVG", ".svg") + link("PDF", ".pdf"));
}

inline Html gallery(const Html& figures) { return element("div", figures, {{"class", "figures"}}); }

}  // namespace app::reproduce
