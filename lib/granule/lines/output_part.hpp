#pragma once

#include <granule/core/group.hpp>
#include <granule/lines/input.hpp>

namespace granule::lines {

/// One rank's part of the output. A rank that has the output open writes its part there, as soon as
/// it knows where; any other keeps its part until the host asks for it.
class OutputPart {
 public:
  /// `file` is the output, or null if this rank cannot reach it. Unless it `is_draft`, only the host
  /// has it, and writes it from start to end.
  OutputPart(Engine& engine, const files::File* file, bool is_draft);

  /// Takes the part as it is made. Give its `offset` in the output if that is known by now.
  Sink sink(std::optional<std::uint64_t> offset);
  /// Takes the whole part at once.
  void keep(HeldText part) { kept_ = std::move(part); }

  /// On the host: puts all the parts in the output. The other ranks must call `reply`.
  void gather(Group& group);
  /// On every other rank.
  void reply(Group& group);

 private:
  Sink writer_at(std::uint64_t offset) const;
  void write_kept(std::uint64_t offset) const;

  Engine* engine_;
  const files::File* file_;
  bool is_draft_;
  std::uint64_t written_ = 0;
  HeldText kept_;
};

}  // namespace granule::lines
