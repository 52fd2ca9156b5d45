#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <granule/core/error.hpp>
#include <granule/core/post/deadlock.hpp>
#include <granule/core/post/side_door.hpp>

namespace granule::post {
namespace {

constexpr double longest_interval = 1;
constexpr std::size_t most_unanswered = 64;  // Probes would pile up before a rank that computes.
constexpr std::size_t longest_path = 16;

// It is followed by the first ranks that it has passed.
struct Probe {
  std::uint64_t first_vigil;
  std::uint64_t letters_seen;
  Lane lane;
};

}  // namespace

void DeadlockWatch::start_probe(Vigil& vigil, double waited) {
  vigil.next_probe = waited + std::min(waited, longest_interval);
  if (progress_ == Progress::finalizing) answer_knocks();
  send_probe(vigil, vigil.number, std::array{transport_.rank()});
}

void DeadlockWatch::send_probe(const Vigil& vigil, std::uint64_t first_vigil,
                               std::span<const int> path) {
  // A probe sent while closing could outlive the call.
  if (is_closing()) return;
  if (transport_.detached_count() >= most_unanswered) return;
  codec::Writer writer;
  writer.put(Probe{first_vigil, transport_.peer(vigil.peer).arrived, vigil.lane});
  writer.write(path.data(), path.size_bytes());
  transport_.signal(vigil.peer, Purpose::probe, writer.body());
}

void DeadlockWatch::hear(Letter& probe, const Vigil* vigil) {
  codec::Reader reader = probe.open();
  auto [first_vigil, letters_seen, lane] = reader.get<Probe>();
  std::vector<int> path(reader.remaining() / sizeof(int));
  reader.read(path.data(), reader.remaining());
  if (letters_seen != transport_.peer(probe.from()).sent) return;

  int rank = transport_.rank();
  if (progress_ == Progress::finalizing) {
    throw Error(fmt::format("rank {} waits for rank {}, which has called MPI_Finalize",
                            probe.from(), rank));
  }
  bool outlasts_kernel = lane.depth() == 0 && lane.traffic() >= Traffic::host;
  if (progress_ == Progress::closing || (progress_ == Progress::returned && !outlasts_kernel)) {
    throw Error(fmt::format(
        "rank {} waits {} rank {}, which has already returned", probe.from(),
        lane.is_collective() ? "in a collective call for" : "for a message from", rank));
  }
  if (vigil == nullptr) return;
  if (path.front() == rank && first_vigil == vigil->number) {
    throw Error(fmt::format("deadlock: rank {}{} waits for rank {}",
                            fmt::join(path, " waits for rank "),
                            path.size() == longest_path ? ", and so on until one" : "", rank));
  }
  // Only the lowest rank of a cycle gets its probe back, and no probe circles for ever.
  if (path.front() >= rank || std::ranges::count(path, rank) > 0) return;
  if (path.size() < longest_path) path.push_back(rank);
  send_probe(*vigil, first_vigil, path);
}

}  // namespace granule::post
