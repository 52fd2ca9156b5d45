#pragma once

#include <granule/core/group.hpp>
#include <granule/lines/input.hpp>

namespace granule::lines {

/// One rank's part of the output. A rank that has the output open writes its part there, as soon as
/// it knows where; any other keeps its part until the host asks for it.
class OutputPart {
 public:
  /// How a rank may write the output.
  enum class Access {
    in_order,  ///< The host's, to a pipe or a file that is not its own.
    anywhere,  ///< The host's, to a draft.
    /// Any other rank's, to a draft. Machines that write to one page of a network file can wipe out
    /// each other's bytes, so the ragged ends of a part go through the host.
    whole_pages,
  };

  /// Where a part lies in the output.
  struct Place {
    std::uint64_t begin;
    std::uint64_t end;
  };

  /// `file` is the output, or no file if this rank cannot reach it.
  OutputPart(Engine& engine, const files::File& file, Access access)
      : engine_(&engine), file_(&file), access_(access) {}

  bool is_hosts() const { return access_ != Access::whole_pages; }

  /// Takes the part as it is made. Give its `place` if that is known by now.
  Sink sink(std::optional<Place> place);
  /// Takes the whole part at once.
  void keep(HeldText part) { kept_ = std::move(part); }

  /// On the host: puts all the parts in the output. The other ranks must call `reply`.
  void gather(Group& group);
  /// On every other rank.
  void reply(Group& group);

 private:
  std::uint64_t size() const { return written_ + kept_.text.size(); }
  Sink writer_for(Place place);
  void write_kept(std::uint64_t offset);

  Engine* engine_;
  const files::File* file_;
  Access access_;
  std::uint64_t written_ = 0;
  HeldText kept_;
  std::string head_;  ///< What precedes the part's whole pages.
  std::string tail_;  ///< What follows them.
};

}  // namespace granule::lines
