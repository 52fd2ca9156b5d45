#include "figures/html.hpp"

namespace app {
namespace {

constexpr std::string_view style_sheet =
#include "page_css.inc"
    ;

}  // namespace

Html::Html(std::string_view text) {
  for (char character : text) {
    if (std::string_view("&<>\"'").find(character) != std::string_view::npos) {
      markup_ += fmt::format("&#{};", static_cast<int>(character));
    } else {
      markup_ += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
    }
  }
}

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html element(const char* tag, const Html& content, const Attributes& attributes) {
  std::string opening = tag;
  for (const auto& [name, value] : attributes)
    opening += fmt::format(" {}=\"{}\"", name, Html(value).markup());
  return Html::trusted(fmt::format("<{}>{}</{}>", opening, content.markup(), tag));
}

Html element(const char* tag, std::string_view text, const char* style) {
  return element(tag, Html(text), style != nullptr ? Attributes{{"class", style}} : Attributes{});
}

Html facts(const std::vector<std::pair<std::string, std::string>>& named_values) {
  Html list;
  for (const auto& [name, value] : named_values)
    list += element("div", element("dt", name) + element("dd", value));
  return element("dl", list, {{"class", "facts"}});
}

Html table(const std::vector<Cells>& rows, std::string_view alignment) {
  Html lines;
  for (const Cells& row : rows) {
    Html cells;
    for (std::size_t column = 0; column < row.size(); ++column) {
      cells += element(&row == &rows.front() ? "th" : "td", row[column],
                       alignment.at(column) == '>' ? "number" : nullptr);
    }
    lines += element("tr", cells) + Html::trusted("\n");
  }
  return element("div", element("table", lines), {{"class", "table"}});
}

std::string page(std::string_view title, const Html& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}
</body>
</html>
)",
                     Html(title).markup(), style_sheet, body.markup());
}

}  // namespace app
