#include <fmt/format.h>

#include <granule/bindings/agent.hpp>
#include <granule/bindings/datatype.hpp>
#include <mutex>

namespace granule::bindings {
namespace {

/// Calls `action` with a communicator of this rank alone, which returns its errors.
int on_this_rank(const auto& action) {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  static const MPI_Comm alone = [] {
    MPI_Comm comm = MPI_COMM_NULL;
    check_mpi(MPI_Comm_dup(MPI_COMM_SELF, &comm));
    check_mpi(MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN));
    return comm;
  }();
  return action(alone);
}

// MPI_Reduce_local reports to the world's error handler, which ends the job. So an empty reduction
// is tried first.
void expect_reducible(MPI_Datatype type, MPI_Op operation) {
  expect(operation != MPI_OP_NULL, "`operation` is null");
  const int status = on_this_rank([&](MPI_Comm alone) {
    std::byte nothing{};
    return MPI_Allreduce(MPI_IN_PLACE, &nothing, 0, type, operation, alone);
  });
  expect(status == MPI_SUCCESS, "`operation` is not defined for values of this type");
}

std::size_t extent_of(MPI_Datatype type) {
  MPI_Aint start = 0;
  MPI_Aint extent = 0;
  MPI_Aint first_byte = 0;
  MPI_Aint span = 0;
  check_mpi(MPI_Type_get_extent(type, &start, &extent));
  check_mpi(MPI_Type_get_true_extent(type, &first_byte, &span));
  expect(start == 0 && extent > 0 && first_byte >= 0 && first_byte + span <= extent,
         "`type` must start at its address, and lie within its extent");
  return static_cast<std::size_t>(extent);
}

/// The same on every rank. A program's own operations all have one number.
int number_of(MPI_Op operation) {
  const std::array known{MPI_SUM,  MPI_PROD, MPI_MAX, MPI_MIN,  MPI_LAND,   MPI_LOR,
                         MPI_LXOR, MPI_BAND, MPI_BOR, MPI_BXOR, MPI_MAXLOC, MPI_MINLOC};
  return static_cast<int>(std::ranges::find(known, operation) - known.begin());
}

/// What all agents must agree on.
struct Reduction {
  void expect_same_as(const Reduction& other) const {
    if (type != other.type || count != other.count) {
      throw Error(fmt::format("one agent reduces {} {}, and another {} {}", count, type.text(),
                              other.count, other.type.text()));
    }
    expect(extent == other.extent, "the agents' types have different extents");
    expect(operation == other.operation, "the agents reduce with different operations");
  }

  Datatype type;
  std::size_t extent;
  int count;
  int operation;
};

struct Operand {
  Reduction reduction;
  std::vector<std::byte> bytes;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & reduction.type.kind & reduction.type.size & reduction.extent & reduction.count &
        reduction.operation & bytes;
  }
};

void all_reduce(granule_agent& handle, void* values, int count, MPI_Datatype type,
                MPI_Op operation) {
  const Reduction reduction{Datatype::of(type), extent_of(type), count, number_of(operation)};
  expect_array(values, count, reduction.extent, "values");
  expect_reducible(type, operation);
  auto combine = [&](const Operand& lower, Operand upper) {
    lower.reduction.expect_same_as(upper.reduction);
    check_mpi(MPI_Reduce_local(lower.bytes.data(), upper.bytes.data(), count, type, operation));
    return upper;
  };
  // What lies in a type's gaps is the caller's, and is neither read nor written.
  auto copy = [&](const void* from, void* to) {
    if (std::cmp_equal(reduction.type.size, reduction.extent)) {
      std::copy_n(static_cast<const std::byte*>(from), count * reduction.extent,
                  static_cast<std::byte*>(to));
      return;
    }
    check_mpi(on_this_rank([&](MPI_Comm alone) {
      return MPI_Sendrecv(from, count, type, 0, 0, to, count, type, 0, 0, alone, MPI_STATUS_IGNORE);
    }));
  };
  std::vector<std::byte>& bytes = handle.latest_reduction;
  bytes.resize(count * reduction.extent);
  copy(values, bytes.data());
  bytes = handle.agent.all_reduce(Operand{reduction, std::move(bytes)}, combine).bytes;
  copy(bytes.data(), values);
}

}  // namespace
}  // namespace granule::bindings

int granule_all_reduce(granule_agent* agent, void* values, size_t count, MPI_Datatype type,
                       MPI_Op operation) {
  using namespace granule::bindings;
  return with_agent(agent, [&](granule::Agent& /*link*/) {
    expect(std::in_range<int>(count), "MPI reduces fewer than 2^31 values at once");
    all_reduce(*agent, values, static_cast<int>(count), type, operation);
  });
}
