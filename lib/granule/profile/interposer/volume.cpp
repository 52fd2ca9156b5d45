#include <granule/profile/interposer/volume.hpp>

namespace granule::profile {
namespace {

/// The peers whose blocks a buffer holds.
struct Blocks {
  int first = 0;
  int count = 0;
};

constexpr Blocks no_block{0, 0};
constexpr Blocks one_block{0, 1};

struct Shape {
  Blocks out;
  Blocks in;
};

std::uint64_t bytes_of(const Mpi& mpi, MPI_Count elements, MPI_Datatype type) {
  MPI_Count size = 0;
  if (elements > 0) mpi.type_size(type, &size);
  return elements * size;
}

MPI_Count count_for(const Arguments& arguments, const Buffer& buffer, int peer) {
  if (buffer.count == absent) return 1;
  auto read = [&]<class Count>(Count) -> MPI_Count {
    return buffer.has_counts ? arguments.at<const Count*>(buffer.count)[peer]
                             : arguments.at<Count>(buffer.count);
  };
  return arguments.has_large_counts ? read(MPI_Count{}) : read(int{});
}

Traffic size_of(const Mpi& mpi, const Arguments& arguments, const Buffer& buffer, Blocks blocks) {
  if (blocks.count == 0) return {};
  const auto type = arguments.at<MPI_Datatype>(buffer.type);
  if (!buffer.has_counts) {
    return {bytes_of(mpi, count_for(arguments, buffer, 0) * blocks.count, type), 1};
  }
  std::uint64_t bytes = 0;
  MPI_Count elements = 0;
  for (int peer = blocks.first; peer < blocks.first + blocks.count; ++peer) {
    MPI_Count count = count_for(arguments, buffer, peer);
    if (buffer.has_types) {
      bytes += bytes_of(mpi, count, arguments.at<const MPI_Datatype*>(buffer.type)[peer]);
    } else {
      elements += count;
    }
  }
  return {bytes + bytes_of(mpi, elements, type), 1};
}

[[gnu::noinline]] Shape neighbours(const Mpi& mpi, MPI_Comm comm) {
  Shape shape;
  switch (Mpi::ask(mpi.topo_test, comm)) {
    case MPI_CART:
      shape.in.count = shape.out.count = 2 * Mpi::ask(mpi.cartdim_get, comm);
      break;
    case MPI_GRAPH:
      shape.in.count = shape.out.count =
          Mpi::ask(mpi.graph_neighbors_count, comm, Mpi::ask(mpi.comm_rank, comm));
      break;
    default:
      Mpi::ask(mpi.dist_graph_neighbors_count, comm, &shape.in.count, &shape.out.count);
  }
  return shape;
}

Shape shape_of(const Mpi& mpi, const Arguments& arguments, const Members& members) {
  const Blocks own{members.rank, 1};
  const Blocks all{0, members.peers};
  // On an intercommunicator the root is MPI_ROOT, and nobody in its group has a block.
  const int root = arguments.has(Role::root) ? arguments.get<int>(Role::root) : MPI_PROC_NULL;
  const bool is_root = members.is_inter ? root == MPI_ROOT : root == members.rank;
  const Blocks as_member = root == MPI_ROOT || root == MPI_PROC_NULL ? no_block : own;
  switch (arguments.function.kind) {
    case Kind::broadcast:
      return is_root ? Shape{one_block, no_block} : Shape{no_block, as_member};
    case Kind::reduce:
      return {as_member, is_root ? one_block : no_block};
    case Kind::scatter:
      return {is_root ? all : no_block, as_member};
    case Kind::gather:
      return {as_member, is_root ? all : no_block};
    case Kind::all_gather:
      return {own, all};
    case Kind::all_to_all:
      return {all, all};
    case Kind::reduce_scatter:
      return {{0, members.size}, own};
    case Kind::neighbour_gather:
      return {one_block, neighbours(mpi, arguments.get<MPI_Comm>(Role::comm)).in};
    case Kind::neighbour_to_all:
      return neighbours(mpi, arguments.get<MPI_Comm>(Role::comm));
    default:
      return {one_block, one_block};
  }
}

}  // namespace

Traffic size_of(const Mpi& mpi, const Arguments& arguments, const Buffer& buffer) {
  return size_of(mpi, arguments, buffer, buffer.address == absent ? no_block : one_block);
}

Volume collective_volume(const Mpi& mpi, const Arguments& arguments, const Members& members) {
  const auto [out, in] = shape_of(mpi, arguments, members);
  // Data that is in place is described by the other buffer's arguments.
  auto size = [&](const Buffer& buffer, const Buffer& other, Blocks blocks) {
    bool is_in_place = arguments.at<void*>(buffer.address) == MPI_IN_PLACE;
    return size_of(mpi, arguments, is_in_place ? other : buffer, blocks);
  };
  const Function& function = arguments.function;
  return {size(function.out, function.in, out), size(function.in, function.out, in)};
}

}  // namespace granule::profile
