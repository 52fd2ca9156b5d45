#include <fcntl.h>

#include <granule/lines/shared_file.hpp>
#include <granule/lines/shares.hpp>
#include <granule/lines/transfer.hpp>

namespace granule::lines {
namespace {

/// An extent of a share, as the host describes it.
struct Piece {
  SharedFile file;  ///< None for bytes that only the host has.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & file & offset & size;
  }
};

std::vector<Piece> describe(const Text& share, const HeldText& input) {
  std::vector<Piece> pieces;
  for (const Extent& extent : share.extents()) {
    Piece& piece = pieces.emplace_back(Piece{.offset = extent.offset, .size = extent.size});
    for (const auto& [file, path] : input.files) {
      if (&file == extent.file) piece.file = SharedFile(file, path == "-" ? "" : path);
    }
  }
  return pieces;
}

}  // namespace

HeldText distribute_shares(Group& group, bool host_works, HeldText input, Engine& engine) {
  const Text& all = input.text;
  std::vector<Text> shares(group.size());
  std::uint64_t begin = 0;
  for (int rank = host_works ? 0 : 1; rank < group.size(); ++rank) {
    std::uint64_t end = begin + (all.size() - begin) / (group.size() - rank);
    if (end > begin) end = all.after_next(engine.order().delimiter(), end - 1);
    shares[rank] = all.slice(std::exchange(begin, end), end);
    if (rank > 0) group.send(rank, describe(shares[rank], input));
  }

  Stage stage = engine.begin_stage("distributing", all.size() - shares[0].size());
  for (int rank = 1; rank < group.size(); ++rank) {
    Text wanted;
    for (std::size_t piece : group.receive<std::vector<std::size_t>>(rank)) {
      wanted.append(shares[rank].extents().at(piece));
    }
    send_text(group, rank, wanted);
    stage.advance(shares[rank].size());
  }
  if (!host_works) return {};
  input.text = shares[0];
  return input;
}

HeldText receive_share(Group& group, bool shares_files, Engine& engine) {
  auto pieces = group.receive<std::vector<Piece>>(0);
  HeldText share{.spool = engine.new_spool()};
  std::vector<const files::File*> opened(pieces.size());
  std::vector<std::size_t> wanted;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    bool may_open = share.files.size() < engine.budget().open_inputs;
    if (auto file = may_open ? pieces[index].file.open(O_RDONLY, shares_files) : files::File()) {
      share.files.push_back({std::move(file)});
      opened[index] = &share.files.back().file;
    } else {
      wanted.push_back(index);
    }
  }
  group.send(0, wanted);
  receive_text(group, 0, share.spool->sink());

  std::uint64_t used = 0;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const Piece& piece = pieces[index];
    if (opened[index] != nullptr) {
      share.text.append(Extent{.file = opened[index], .offset = piece.offset, .size = piece.size});
    } else {
      share.text.append(share.spool->text().slice(used, used + piece.size));
      used += piece.size;
    }
  }
  return share;
}

}  // namespace granule::lines
