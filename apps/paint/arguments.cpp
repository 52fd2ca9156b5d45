#include "paint/arguments.hpp"

#include <fmt/format.h>

#include <climits>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/options.hpp"

namespace app {
namespace {

using granule::files::in_quotes;
using granule::video::OilPaint;

constexpr const char* usage =
    "Usage: [mpirun ...] granule paint VIDEO [-o OUT] [--show] [OPTION...]\n"
    "Turns a video into an oil painting, keeping its timing, rotation, colours and sound.";

constexpr const char* notes =
    "VIDEO is anything that FFmpeg reads: a file, a URL, - for standard input, or images, as in\n"
    "'shot%03d.png' or '*.jpg'. OUT is a file, - for standard output, or numbered images. It\n"
    "appears only once it is complete. The first rank reads VIDEO, and the last writes and shows.";

granule::video::Fraction parse_frame_rate(std::string_view text) {
  auto part = [](std::string_view digits) {
    return parse_integer("--frame-rate (N or N/D)", digits, 1, 1'000'000);
  };
  std::size_t slash = text.find('/');
  return {part(text.substr(0, slash)), slash == text.npos ? 1 : part(text.substr(slash + 1))};
}

void add_codec_option(granule::video::WriteOptions& writing, const std::string& text) {
  std::size_t equals = text.find('=');
  if (equals == text.npos)
    throw UsageError("--codec-option takes NAME=VALUE, not " + in_quotes(text));
  writing.codec_options[text.substr(0, equals)] = text.substr(equals + 1);
}

std::vector<Option> options_for(PaintArguments& into) {
  return {
      {'o', "output", "OUT", "write the result to OUT", [&](auto& path) { into.output = path; }},
      {0, "show", "", "display the frames in a window; Q or Esc closes it",
       [&](auto&) { into.show = true; }},
      {0, "radius", "R",
       fmt::format("the brush reaches R pixels each way (default {})", into.radius),
       [&](auto& text) { into.radius = parse_integer("--radius", text, 1, INT_MAX); }},
      {0, "ratio", "D",
       fmt::format("a shade spans D of the 256 levels of light (default {})", into.ratio),
       [&](auto& text) {
         into.ratio = parse_integer("--ratio", text, 1, OilPaint::largest_ratio);
       }},
      {0, "frame-rate", "N[/D]", "frames a second, when VIDEO is images (default 25)",
       [&](auto& text) { into.reading.frame_rate = parse_frame_rate(text); }},
      {0, "salvage", "", "paint what can be read of a damaged VIDEO",
       [&](auto&) { into.reading.salvage = true; }},
      {0, "format", "NAME", "FFmpeg's container for OUT (default: by its extension)",
       [&](auto& name) { into.writing.format = name; }},
      {0, "codec", "NAME", "FFmpeg's video encoder (default: by the container)",
       [&](auto& name) { into.writing.codec = name; }},
      {0, "codec-option", "NAME=VALUE", "an option of that encoder, such as crf=16",
       [&](auto& text) { add_codec_option(into.writing, text); }},
      into.report.option(),
  };
}

}  // namespace

std::optional<PaintArguments> parse_paint_arguments(int argc, char** argv) {
  PaintArguments arguments;
  auto operands = parse({usage, options_for(arguments), notes}, argc, argv);
  if (!operands) return std::nullopt;
  if (operands->empty()) throw UsageError("no video given");
  if (operands->size() > 1) {
    throw UsageError(fmt::format(
        "{} is one video too many: name the output with -o, and quote a pattern of images",
        in_quotes(operands->at(1))));
  }
  if (!arguments.output && !arguments.show) throw UsageError("give -o OUT, or --show, or both");
  arguments.input = operands->front();
  return arguments;
}

}  // namespace app
