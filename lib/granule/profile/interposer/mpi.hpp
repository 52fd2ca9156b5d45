#pragma once

#include <mpi.h>

#include <cstdint>
#include <granule/profile/interposer/symbols.hpp>
#include <type_traits>

// Declares the member `name` for a function of MPI.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GRANULE_FIND(name, function) \
  decltype(&(function)) name = reinterpret_cast<decltype(&(function))>(find_symbol(#function))
// NOLINTEND(bugprone-macro-parentheses)

namespace granule::profile {

/// Handles are pointers in some MPIs and integers in others.
template <class Handle>
std::uintptr_t key_of(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<std::uintptr_t>(handle);
  } else {
    return static_cast<unsigned>(handle);
  }
}

/// What the interposer itself uses of the program's MPI, and all that differs between MPIs.
struct Mpi {
#ifdef OPEN_MPI
  static bool is_loaded() { return find_symbol("ompi_mpi_comm_world") != nullptr; }
  // These constants are addresses in the library.
  MPI_Comm world = static_cast<MPI_Comm>(find_symbol("ompi_mpi_comm_world"));
  MPI_Datatype byte = static_cast<MPI_Datatype>(find_symbol("ompi_mpi_byte"));
  MPI_Datatype integer = static_cast<MPI_Datatype>(find_symbol("ompi_mpi_int"));
  MPI_Op maximum = static_cast<MPI_Op>(find_symbol("ompi_mpi_op_max"));
  MPI_Op no_op = static_cast<MPI_Op>(find_symbol("ompi_mpi_op_no_op"));
  MPI_Request null_request = static_cast<MPI_Request>(find_symbol("ompi_request_null"));

  static std::uint64_t bytes_in(const MPI_Status& status) { return status._ucount; }
  static bool has_message(const MPI_Status& status) {
    return status.MPI_SOURCE >= 0 && status._cancelled == 0;
  }
#else
  static bool is_loaded() { return find_symbol("MPIR_Dup_fn") != nullptr; }
  MPI_Comm world = MPI_COMM_WORLD;
  MPI_Datatype byte = MPI_BYTE;
  MPI_Datatype integer = MPI_INT;
  MPI_Op maximum = MPI_MAX;
  MPI_Op no_op = MPI_NO_OP;
  MPI_Request null_request = MPI_REQUEST_NULL;

  GRANULE_FIND(get_elements, PMPI_Get_elements_x);
  std::uint64_t bytes_in(const MPI_Status& status) const {
    MPI_Count bytes = 0;
    get_elements(&status, byte, &bytes);
    return bytes;
  }

  GRANULE_FIND(test_cancelled, PMPI_Test_cancelled);
  bool has_message(const MPI_Status& status) const {
    return ask(test_cancelled, &status) == 0 && status.MPI_SOURCE >= 0;
  }
#endif

  GRANULE_FIND(query_thread, PMPI_Query_thread);
  GRANULE_FIND(abort, PMPI_Abort);
  GRANULE_FIND(test, PMPI_Test);
  GRANULE_FIND(iallreduce, PMPI_Iallreduce);
  GRANULE_FIND(barrier, PMPI_Barrier);
  GRANULE_FIND(gather, PMPI_Gather);
  GRANULE_FIND(type_size, PMPI_Type_size_x);
  GRANULE_FIND(comm_rank, PMPI_Comm_rank);
  GRANULE_FIND(comm_size, PMPI_Comm_size);
  GRANULE_FIND(comm_group, PMPI_Comm_group);
  GRANULE_FIND(comm_test_inter, PMPI_Comm_test_inter);
  GRANULE_FIND(comm_remote_size, PMPI_Comm_remote_size);
  GRANULE_FIND(comm_remote_group, PMPI_Comm_remote_group);
  GRANULE_FIND(comm_create_keyval, PMPI_Comm_create_keyval);
  GRANULE_FIND(comm_get_attr, PMPI_Comm_get_attr);
  GRANULE_FIND(comm_set_attr, PMPI_Comm_set_attr);
  GRANULE_FIND(win_get_group, PMPI_Win_get_group);
  GRANULE_FIND(win_create_keyval, PMPI_Win_create_keyval);
  GRANULE_FIND(win_get_attr, PMPI_Win_get_attr);
  GRANULE_FIND(win_set_attr, PMPI_Win_set_attr);
  GRANULE_FIND(group_translate_ranks, PMPI_Group_translate_ranks);
  GRANULE_FIND(group_free, PMPI_Group_free);
  GRANULE_FIND(topo_test, PMPI_Topo_test);
  GRANULE_FIND(cartdim_get, PMPI_Cartdim_get);
  GRANULE_FIND(graph_neighbors_count, PMPI_Graph_neighbors_count);
  GRANULE_FIND(dist_graph_neighbors_count, PMPI_Dist_graph_neighbors_count);

  /// What a function of MPI answers in its last parameter.
  static int ask(auto function, auto... arguments) {
    int answer = 0;
    function(arguments..., &answer);
    return answer;
  }
};

}  // namespace granule::profile
