#include "host/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include "host/failure.hpp"

namespace app::host {
namespace {

/// Statuses count towards the manager's limit on requests too, and must get through.
constexpr std::chrono::microseconds time_for_each_piece{2500};

void upload_file(const Output& output, std::int64_t run, grid::Client& client,
                 const Manager& manager, const std::stop_token& stop) {
  const File file = File::open(output.path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  const std::string name = grid::escape(output.path.filename().string());
  std::string piece;
  std::uint64_t offset = 0;
  do {
    const auto next_turn = Clock::now() + time_for_each_piece;
    piece.resize(std::min<std::uint64_t>(output.size - offset, grid::largest_body));
    file.read_at(offset, piece);
    const std::string path =
        fmt::format("/api/host/runs/{}/files/{}?offset={}&size={}", run, name, offset, output.size);
    manager.insist(
        stop, [&] { client.ask({.method = "PUT", .path = path, .body = piece, .stop = stop}); });
    offset += piece.size();
    pause(next_turn - Clock::now(), stop);
  } while (offset < output.size);
}

}  // namespace

std::vector<Output> list_outputs(const File& folder, std::uint64_t most_bytes, Journal& journal,
                                 std::size_t most_files) {
  std::vector<Output> outputs;
  for (const auto& entry : std::filesystem::directory_iterator(path_of(folder))) {
    const std::string name = entry.path().filename();
    // The daemon would follow a link on the owner's side of the wall, and wait for ever on a pipe.
    if (!is_regular_file(entry.symlink_status()) || !grid::is_file_name(name)) {
      journal.log("left out " + granule::files::in_quotes(name) + ": only plain files are kept");
      continue;
    }
    // Holes and hard links take no scratch space, but would take the manager's.
    const std::uint64_t size = entry.file_size();
    if (size > most_bytes)
      throw Failure(grid::Fault::pipeline, "the output files are larger than the scratch space");
    if (outputs.size() == most_files) {
      throw Failure(grid::Fault::pipeline,
                    fmt::format("there are more than {} output files", most_files));
    }
    most_bytes -= size;
    outputs.push_back({entry.path(), size});
  }
  return outputs;
}

void upload(const std::vector<Output>& outputs, std::int64_t run, const Manager& manager,
            Journal& journal, const std::stop_token& stop) {
  grid::Client client(manager.access());
  for (const Output& output : outputs) {
    try {
      upload_file(output, run, client, manager, stop);
    } catch (const grid::Refused& refusal) {
      constexpr int forbidden = 403;
      if (refusal.status != forbidden) throw Failure(grid::Fault::pipeline, refusal.what());
      journal.log(refusal.what());
    }
  }
}

}  // namespace app::host
