#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <granule/core/platform.hpp>
#include <granule/core/post/side_door.hpp>
#include <map>
#include <mutex>
#include <vector>

namespace granule::post {
namespace {

constexpr int most_reserved_tags = 1 << 20;
// In the private world. A knock asks whether a rank has left, and is answered once it has.
constexpr int knock_tag = 0;
constexpr int answer_tag = 1;
constexpr int first_free_tag = 2;

MPI_Comm private_world = MPI_COMM_NULL;
int lineage_key = MPI_KEYVAL_INVALID;

// Duplicates have the same ranks, but all ranks make them in the same order.
struct Lineage {
  std::size_t hash = 1;
  std::size_t children = 0;
};

int copy_lineage(MPI_Comm /*comm*/, int /*key*/, void* /*state*/, void* from, void* to, int* kept) {
  auto& parent = *static_cast<Lineage*>(from);
  auto* child = new Lineage{parent.hash};
  boost::hash_combine(child->hash, ++parent.children);
  *static_cast<void**>(to) = child;
  *kept = 1;
  return MPI_SUCCESS;
}

int delete_lineage(MPI_Comm /*comm*/, int /*key*/, void* lineage, void* /*state*/) {
  delete static_cast<Lineage*>(lineage);
  return MPI_SUCCESS;
}

struct Knock {
  MPI_Request question = MPI_REQUEST_NULL;
  MPI_Request answer = MPI_REQUEST_NULL;
};

struct Knocks {
  std::mutex mutex;
  std::map<int, Knock> made;
  int answered = 0;
};

Knocks& knocks() {
  // Never destroyed, since MPI_Finalize may be called from another static's destructor.
  static auto* all = new Knocks;
  return *all;
}

void answer(int rank) {
  MPI_Status status;
  check_mpi(MPI_Recv(nullptr, 0, MPI_BYTE, rank, knock_tag, private_world, &status));
  check_mpi(MPI_Send(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, answer_tag, private_world));
  ++knocks().answered;
}

// The last thing that Granule does in MPI_Finalize, so that no message is left unreceived.
int settle_knocks(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) try {
  std::vector<int> made(size_of(private_world));
  for (const auto& [rank, knock] : knocks().made) made[rank] = 1;
  int due = 0;
  check_mpi(MPI_Reduce_scatter_block(made.data(), &due, 1, MPI_INT, MPI_SUM, private_world));
  while (knocks().answered < due) answer(MPI_ANY_SOURCE);
  for (auto& [rank, knock] : knocks().made) {
    check_mpi(MPI_Wait(&knock.question, MPI_STATUS_IGNORE));
    check_mpi(MPI_Wait(&knock.answer, MPI_STATUS_IGNORE));
  }
  return MPI_SUCCESS;
} catch (...) {
  return MPI_ERR_OTHER;
}

}  // namespace

void open_side_door() {
  check_mpi(MPI_Comm_dup(MPI_COMM_WORLD, &private_world));
  check_mpi(MPI_Comm_set_errhandler(private_world, MPI_ERRORS_RETURN));
  check_mpi(MPI_Comm_create_keyval(copy_lineage, delete_lineage, &lineage_key, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_WORLD, lineage_key, new Lineage));
  if (platform::simulated()) return;
  // MPI_Finalize deletes the attributes of MPI_COMM_SELF in reverse order, so this one goes last.
  int hook = MPI_KEYVAL_INVALID;
  check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, settle_knocks, &hook, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, hook, nullptr));
}

SideDoor side_door_to(MPI_Comm comm, int peer) {
  std::vector<int> in_world = ranks_in(comm, MPI_COMM_WORLD);
  if (private_world == MPI_COMM_NULL || std::ranges::count(in_world, MPI_UNDEFINED) > 0) {
    return {comm, largest_tag() - std::min(largest_tag() / 2, most_reserved_tags), peer, 0};
  }
  Lineage* lineage = nullptr;
  int found = 0;
  check_mpi(MPI_Comm_get_attr(comm, lineage_key, static_cast<void*>(&lineage), &found));
  std::size_t identity = found != 0 ? lineage->hash : 0;
  boost::hash_range(identity, in_world.begin(), in_world.end());
  return {private_world, first_free_tag, in_world[peer], identity};
}

bool has_left(MPI_Comm comm, int peer) {
  if (comm != private_world || platform::simulated()) return false;
  std::scoped_lock lock(knocks().mutex);
  auto [entry, is_new] = knocks().made.try_emplace(peer);
  Knock& knock = entry->second;
  if (is_new) {
    check_mpi(MPI_Irecv(nullptr, 0, MPI_BYTE, peer, answer_tag, comm, &knock.answer));
    check_mpi(MPI_Isend(nullptr, 0, MPI_BYTE, peer, knock_tag, comm, &knock.question));
  }
  int is_answered = 0;
  check_mpi(MPI_Test(&knock.answer, &is_answered, MPI_STATUS_IGNORE));
  return is_answered != 0;
}

void answer_knocks() {
  while (private_world != MPI_COMM_NULL) {
    int is_there = 0;
    MPI_Status status;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, knock_tag, private_world, &is_there, &status));
    if (is_there == 0) return;
    answer(status.MPI_SOURCE);
  }
}

}  // namespace granule::post
