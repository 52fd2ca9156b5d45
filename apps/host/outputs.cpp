#include "host/outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <filesystem>

#include "host/failure.hpp"

namespace app::host {

std::vector<Output> open_outputs(const File& folder, std::uint64_t most_bytes, Journal& journal) {
  constexpr std::size_t most_files = 256;
  std::vector<Output> outputs;
  for (const auto& entry : std::filesystem::directory_iterator(path_of(folder))) {
    std::string name = entry.path().filename();
    // The daemon would follow a link on the owner's side of the wall, and wait for ever on a pipe.
    if (!is_regular_file(entry.symlink_status()) || !grid::is_file_name(name)) {
      journal.log("left out " + granule::files::in_quotes(name) + ": only plain files are kept");
      continue;
    }
    File file = File::open(entry.path(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    // Holes and hard links take no scratch space, but would take the manager's.
    const auto size = static_cast<std::uint64_t>(file.status().st_size);
    if (size > most_bytes)
      throw Failure(grid::Fault::pipeline, "the output files are larger than the scratch space");
    if (outputs.size() == most_files) {
      throw Failure(grid::Fault::pipeline,
                    fmt::format("there are more than {} output files", most_files));
    }
    most_bytes -= size;
    outputs.push_back({std::move(name), std::move(file), size});
  }
  return outputs;
}

void upload(const Output& output, std::int64_t run, const Manager& manager, Journal& journal,
            const std::stop_token& stop) try {
  grid::Client client(manager.access());
  std::string piece;
  std::uint64_t offset = 0;
  do {
    piece.resize(std::min<std::uint64_t>(output.size - offset, grid::largest_body));
    output.file.read_at(offset, piece);
    const std::string path = fmt::format("/api/host/runs/{}/files/{}?offset={}&size={}", run,
                                         grid::escape(output.name), offset, output.size);
    manager.insist(
        stop, [&] { client.ask({.method = "PUT", .path = path, .body = piece, .stop = stop}); });
    offset += piece.size();
  } while (offset < output.size);
} catch (const grid::Refused& refusal) {
  constexpr int forbidden = 403;
  if (refusal.status != forbidden) throw Failure(grid::Fault::pipeline, refusal.what());
  journal.log(refusal.what());
}

}  // namespace app::host
