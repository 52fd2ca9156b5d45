#include <array>
#include <atomic>
#include <bit>
#include <granule/profile/interposer/members.hpp>

namespace granule::profile {
namespace {

/// Rises when MPI frees something that was looked at, whose handle may then mean something else.
std::atomic<std::uint64_t> generation = 1;

template <class Handle>
int new_key(auto create) {
  auto never_copy = [](Handle, int, void*, void*, void*, int* copied) {
    *copied = 0;
    return MPI_SUCCESS;
  };
  auto on_free = [](Handle, int, void*, void*) {
    ++generation;
    return MPI_SUCCESS;
  };
  int key = 0;
  create(never_copy, on_free, &key, nullptr);
  return key;
}

/// Looking through a group is slow, so the answer is kept as an attribute of the handle.
int find_host(const Mpi& mpi, auto handle, int key, auto get, auto set, auto get_group) {
  std::intptr_t known = 0;
  if (Mpi::ask(get, handle, key, &known) != 0) return static_cast<int>(known);
  MPI_Group world{};
  MPI_Group group{};
  mpi.comm_group(mpi.world, &world);
  get_group(handle, &group);
  const int zero = 0;
  const int host = Mpi::ask(mpi.group_translate_ranks, world, 1, &zero, group);
  mpi.group_free(&world);
  mpi.group_free(&group);
  set(handle, key, std::bit_cast<void*>(std::intptr_t{host}));
  return host;
}

[[gnu::noinline]] Members ask_for_members(const Mpi& mpi, MPI_Comm comm) {
  static const int key = new_key<MPI_Comm>(mpi.comm_create_keyval);
  const bool is_inter = Mpi::ask(mpi.comm_test_inter, comm) != 0;
  return {.rank = Mpi::ask(mpi.comm_rank, comm),
          .size = Mpi::ask(mpi.comm_size, comm),
          .peers = Mpi::ask(is_inter ? mpi.comm_remote_size : mpi.comm_size, comm),
          .host = find_host(mpi, comm, key, mpi.comm_get_attr, mpi.comm_set_attr,
                            is_inter ? mpi.comm_remote_group : mpi.comm_group),
          .is_inter = is_inter};
}

}  // namespace

Members members_of(const Mpi& mpi, MPI_Comm comm) {
  struct Known {
    MPI_Comm comm{};
    std::uint64_t generation = 0;
    Members members;
  };
  [[gnu::tls_model("initial-exec")]] static thread_local std::array<Known, 16> recent;
  Known& known = recent[key_of(comm) * 0x9e3779b97f4a7c15 >> 60];  // Fibonacci hashing
  if (const std::uint64_t now = generation; known.comm != comm || known.generation != now) {
    known = {comm, now, ask_for_members(mpi, comm)};
  }
  return known.members;
}

int host_in_window(const Mpi& mpi, MPI_Win window) {
  static const int key = new_key<MPI_Win>(mpi.win_create_keyval);
  return find_host(mpi, window, key, mpi.win_get_attr, mpi.win_set_attr, mpi.win_get_group);
}

}  // namespace granule::profile
