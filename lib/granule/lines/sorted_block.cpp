#include <granule/lines/simd.hpp>
#include <granule/lines/sorted_block.hpp>

namespace granule::lines {
namespace {

constexpr std::size_t mark_spacing = std::size_t{256} << 10;

}  // namespace

SortedBlock::SortedBlock(Engine& engine, const std::function<void(const Sink&)>& fill)
    : delimiter_(engine.order().delimiter()), spool_(engine.new_spool()), marks_(2) {
  fill([&](std::string_view bytes) {
    spool_->append(bytes);
    for (std::size_t done = 0; done < bytes.size(); done += mark_spacing) {
      if (marks_.back().bytes >= marks_[marks_.size() - 2].bytes + mark_spacing) {
        marks_.push_back(marks_.back());
      }
      std::string_view piece = bytes.substr(done, mark_spacing);
      marks_.back().bytes += piece.size();
      marks_.back().lines += count_lines(piece, delimiter_);
    }
  });
}

std::uint64_t SortedBlock::start_of(std::uint64_t line) const {
  if (line == 0) return 0;
  auto after = std::ranges::lower_bound(marks_, line, {}, &Tally::lines);
  Tally before = *std::prev(after);
  Buffer spare;
  std::string_view piece = spool_->text().view(before.bytes, after->bytes, spare);
  std::size_t place = 0;
  for (; before.lines < line; ++before.lines) place = piece.find(delimiter_, place) + 1;
  return before.bytes + place;
}

HeldText SortedBlock::release() && {
  Text text = spool_->text();
  return {.text = std::move(text), .spool = std::move(spool_)};
}

}  // namespace granule::lines
