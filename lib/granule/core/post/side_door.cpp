#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <granule/core/post/side_door.hpp>
#include <vector>

namespace granule::post {
namespace {

constexpr int most_reserved_tags = 1 << 20;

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

}  // namespace

void open_side_door() {
  check_mpi(MPI_Comm_dup(MPI_COMM_WORLD, &private_world));
  check_mpi(MPI_Comm_set_errhandler(private_world, MPI_ERRORS_RETURN));
  check_mpi(MPI_Comm_create_keyval(copy_lineage, delete_lineage, &lineage_key, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_WORLD, lineage_key, new Lineage));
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
  return {private_world, 0, in_world[peer], identity};
}

}  // namespace granule::post
