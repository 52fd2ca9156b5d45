#include <granule/lines/output_part.hpp>
#include <granule/lines/transfer.hpp>

namespace granule::lines {

OutputPart::OutputPart(Engine& engine, const files::File* file, bool is_draft)
    : engine_(&engine), file_(file), is_draft_(is_draft) {}

Sink OutputPart::writer_at(std::uint64_t offset) const {
  return [this, offset](std::string_view bytes) mutable {
    is_draft_ ? file_->write_at(offset, bytes) : file_->write(bytes);
    offset += bytes.size();
  };
}

Sink OutputPart::sink(std::optional<std::uint64_t> offset) {
  if (file_ != nullptr && offset) {
    return [this, write = writer_at(*offset)](std::string_view bytes) {
      write(bytes);
      written_ += bytes.size();
    };
  }
  kept_.spool = engine_->new_spool();
  return [this](std::string_view bytes) { kept_.text.append(kept_.spool->append(bytes)); };
}

void OutputPart::write_kept(std::uint64_t offset) const {
  kept_.text.copy_to(writer_at(offset), engine_->budget().block);
  file_->flush();
}

void OutputPart::gather(Group& group) {
  std::vector<std::uint64_t> offsets{0, written_ + kept_.text.size()};
  for (int rank = 1; rank < group.size(); ++rank) {
    group.send(rank, offsets.back());
    offsets.push_back(offsets.back() + group.receive<std::uint64_t>(rank));
  }
  write_kept(0);
  Stage stage = engine_->begin_stage("gathering", offsets.back() - offsets[1]);
  for (int rank = 1; rank < group.size(); ++rank) {
    receive_text(group, rank, writer_at(offsets[rank]));
    stage.advance(offsets[rank + 1] - offsets[rank]);
  }
}

void OutputPart::reply(Group& group) {
  auto offset = group.receive<std::uint64_t>(0);
  group.send(0, written_ + kept_.text.size());
  if (file_ != nullptr) write_kept(offset);
  send_text(group, 0, file_ != nullptr ? Text() : kept_.text);
}

}  // namespace granule::lines
