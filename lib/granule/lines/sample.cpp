#include <granule/lines/sample.hpp>
#include <numeric>
#include <random>

namespace granule::lines {
namespace {

/// Reading a few lines from each place costs no more than reading one.
constexpr std::uint64_t lines_per_place = 3;

/// Adds the whole lines in `lines` for as long as they fit, and returns whether all did.
bool add_lines(Sample& sample, std::string_view lines, const Order& order, std::size_t memory) {
  while (std::size_t size = lines.find(order.delimiter()) + 1) {
    Tally after = sample.tally;
    after += {size, 1};
    if (footprint(order, after) > memory) return false;
    std::memcpy(sample.memory.reserve(after.bytes) + sample.tally.bytes, lines.data(), size);
    sample.tally = after;
    lines.remove_prefix(size);
  }
  return true;
}

/// The lines that start from `begin` to `end`, the last cut short if it is over `longest`.
std::string_view lines_starting_in(const Text& text, std::uint64_t begin, std::uint64_t end,
                                   char delimiter, std::size_t longest, Buffer& spare) {
  std::uint64_t from = begin - static_cast<std::uint64_t>(begin > 0);
  for (std::size_t extra = end - begin + 64;; extra *= 4) {
    std::uint64_t to = std::min(end + std::min(extra, longest), text.size());
    std::string_view bytes = text.view(from, to, spare);
    std::size_t first = begin == 0 ? 0 : bytes.substr(0, end - 1 - from).find(delimiter) + 1;
    if (begin > 0 && first == 0) return {};
    std::size_t last = bytes.find(delimiter, end - 1 - from) + 1;
    if (last > 0) return bytes.substr(first, last - first);
    if (extra >= longest || to == text.size()) return bytes.substr(first);
  }
}

Sample line_around(const Text& text, std::uint64_t place, char delimiter) {
  std::uint64_t begin = text.after_last(delimiter, 0, place);
  Sample sample{.tally = {text.after_next(delimiter, place) - begin, 1}};
  text.read(begin, {sample.memory.reserve(sample.tally.bytes), sample.tally.bytes});
  if (sample.text().find(delimiter) + 1 != sample.tally.bytes) throw_changed("the input");
  return sample;
}

}  // namespace

Tally estimate(const Text& text, char delimiter) {
  constexpr std::uint64_t places = 32;
  std::uint64_t width = std::min<std::uint64_t>(text.size() / places, 1024);
  if (width == 0) return {text.size(), text.size()};
  std::uint64_t lines = 1;
  Buffer spare;
  for (std::uint64_t place = 0; place < places; ++place) {
    std::uint64_t begin = text.size() / places * place;
    lines += std::ranges::count(text.view(begin, begin + width, spare), delimiter);
  }
  return {text.size(), text.size() / (places * width) * lines};
}

/// It takes every line that starts in a window, so that short lines have the same chance as long.
Sample take_sample(const Text& text, Tally tally, const Order& order, std::size_t count,
                   std::size_t memory) {
  if (text.size() == 0) return {};
  std::uint64_t width = lines_per_place * tally.bytes / std::max<std::uint64_t>(tally.lines, 1);
  width = std::clamp<std::uint64_t>(width, 1, std::min(text.size(), memory / 4));
  std::uint64_t places = std::clamp<std::uint64_t>(count / lines_per_place, 1, text.size() / width);
  std::uint64_t stride = text.size() / places;

  // In this order, the places that have been visited when memory runs out are still spread evenly.
  std::uint64_t step = places * 618 / 1000;
  while (std::gcd(step, places) != 1) ++step;
  std::mt19937_64 random(text.size());
  Sample sample;
  Buffer spare;
  for (std::uint64_t visit = 1; visit <= places; ++visit) {
    std::uint64_t begin = visit * step % places * stride + random() % (stride - width + 1);
    auto lines = lines_starting_in(text, begin, begin + width, order.delimiter(), memory, spare);
    if (!add_lines(sample, lines, order, memory)) break;
  }
  if (sample.tally.lines > 0) return sample;
  return line_around(text, random() % text.size(), order.delimiter());
}

}  // namespace granule::lines
