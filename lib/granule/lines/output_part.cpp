#include <granule/lines/output_part.hpp>
#include <granule/lines/transfer.hpp>

namespace granule::lines {
namespace {

constexpr std::uint64_t largest_page = std::uint64_t{64} << 10;

}  // namespace

Sink OutputPart::writer_for(Place place) {
  if (access_ == Access::in_order) return [this](std::string_view bytes) { file_->write(bytes); };
  Place inner = place;
  if (access_ == Access::whole_pages) {
    inner.begin = std::min(place.begin + -place.begin % largest_page, place.end);
    inner.end = std::max(place.end - place.end % largest_page, inner.begin);
  }
  return [this, inner, offset = place.begin](std::string_view bytes) mutable {
    auto count_before = [&](std::uint64_t limit) {
      return std::clamp(limit, offset, offset + bytes.size()) - offset;
    };
    std::size_t first = count_before(inner.begin);
    std::size_t last = count_before(inner.end);
    head_ += bytes.substr(0, first);
    file_->write_at(offset + first, bytes.substr(first, last - first));
    tail_ += bytes.substr(last);
    offset += bytes.size();
  };
}

Sink OutputPart::sink(std::optional<Place> place) {
  if (*file_ && place) {
    return [this, write = writer_for(*place)](std::string_view bytes) {
      write(bytes);
      written_ += bytes.size();
    };
  }
  kept_.spool = engine_->new_spool();
  return [this](std::string_view bytes) { kept_.text.append(kept_.spool->append(bytes)); };
}

void OutputPart::write_kept(std::uint64_t offset) {
  kept_.text.copy_to(writer_for({offset, offset + kept_.text.size()}), engine_->budget().block);
  kept_ = {};
}

void OutputPart::gather(Group& group) {
  std::vector<Place> places{{0, size()}};
  for (int rank = 1; rank < group.size(); ++rank) {
    std::uint64_t begin = places.back().end;
    places.push_back({begin, begin + group.exchange(rank, begin)});
  }
  Stage stage = engine_->begin_stage("gathering", places.back().end);
  write_kept(0);
  stage.advance(places[0].end);
  for (int rank = 1; rank < group.size(); ++rank) {
    auto [begin, end] = places[rank];
    receive_text(group, rank, stage.counting(writer_for({begin, end})));
    auto tail = group.receive<std::string>(rank);
    writer_for({end - tail.size(), end})(tail);
  }
}

void OutputPart::reply(Group& group) {
  std::uint64_t offset = group.exchange(0, size());
  if (*file_) {
    write_kept(offset);
    file_->flush();
  }
  send_text(group, 0, *file_ ? Text({.memory = head_.data(), .size = head_.size()}) : kept_.text);
  group.send(0, tail_);
}

}  // namespace granule::lines
