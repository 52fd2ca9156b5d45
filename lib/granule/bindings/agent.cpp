#include <fmt/format.h>

#include <granule/bindings/agent.hpp>
#include <mutex>

using granule::Agent;
using granule::Error;
using granule::bindings::expect;
using granule::bindings::with_agent;

namespace {

using Buffer = std::vector<std::byte>;

std::span<const std::byte> input_at(const void* data, std::size_t size) {
  granule::bindings::expect_array(data, size, 1, "data");
  return {static_cast<const std::byte*>(data), size};
}

std::span<std::byte> output_at(void* into, std::size_t size) {
  granule::bindings::expect_array(into, size, 1, "into");
  return {static_cast<std::byte*>(into), size};
}

void expect_same_size(std::size_t one, std::size_t other) {
  if (one != other) throw Error(fmt::format("the agents gave {} bytes and {}", one, other));
}

void join_parts(const std::vector<Buffer>& parts, std::size_t size, void* into) {
  auto next = output_at(into, size * parts.size()).begin();
  for (const Buffer& part : parts) {
    expect_same_size(size, part.size());
    next = std::ranges::copy(part, next).out;
  }
}

std::size_t extent_of(MPI_Datatype type) {
  expect(type != MPI_DATATYPE_NULL, "`type` is not one that can be reduced");
  MPI_Aint start = 0;
  MPI_Aint extent = 0;
  granule::check_mpi(MPI_Type_get_extent(type, &start, &extent));
  expect(start == 0 && extent > 0, "`type` must start at its address");
  return static_cast<std::size_t>(extent);
}

// MPI_Reduce_local reports to the world's error handler, which ends the job. So an empty reduction
// is tried first, on a communicator that returns its errors.
void expect_reducible(MPI_Datatype type, MPI_Op operation) {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  static const MPI_Comm alone = [] {
    MPI_Comm comm = MPI_COMM_NULL;
    granule::check_mpi(MPI_Comm_dup(MPI_COMM_SELF, &comm));
    granule::check_mpi(MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN));
    return comm;
  }();
  std::byte nothing{};
  expect(MPI_Allreduce(MPI_IN_PLACE, &nothing, 0, type, operation, alone) == MPI_SUCCESS,
         "`operation` is not defined for values of this type");
}

// Not a range, which `all_reduce` would take apart.
struct Operand {
  Buffer bytes;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & bytes;
  }
};

}  // namespace

int granule_agent_index(const granule_agent* agent) { return agent->agent.index(); }
int granule_agent_count(const granule_agent* agent) { return agent->agent.count(); }
size_t granule_agent_offset(const granule_agent* agent) { return agent->agent.offset(); }
int granule_agent_previous(const granule_agent* agent) { return agent->agent.previous(); }
int granule_agent_next(const granule_agent* agent) { return agent->agent.next(); }
MPI_Comm granule_agent_comm(const granule_agent* agent) { return agent->agent.comm(); }

int granule_send(granule_agent* agent, int to, const void* data, size_t size) {
  return granule_shift(agent, to, data, size, GRANULE_NOBODY, nullptr, 0);
}

int granule_receive(granule_agent* agent, int from, void* into, size_t size) {
  return granule_shift(agent, GRANULE_NOBODY, nullptr, 0, from, into, size);
}

int granule_shift(granule_agent* agent, int to, const void* data, size_t size, int from, void* into,
                  size_t into_size) {
  static_assert(GRANULE_NOBODY == granule::nobody);
  return with_agent(agent, [&](Agent& link) {
    link.shift(to, input_at(data, to != GRANULE_NOBODY ? size : 0), from,
               output_at(into, from != GRANULE_NOBODY ? into_size : 0));
  });
}

int granule_barrier(granule_agent* agent) {
  return with_agent(agent, std::mem_fn(&Agent::barrier));
}

int granule_broadcast(granule_agent* agent, void* data, size_t size, int root) {
  return with_agent(agent, [&](Agent& link) { link.broadcast(output_at(data, size), root); });
}

int granule_all_reduce(granule_agent* agent, void* values, size_t count, MPI_Datatype type,
                       MPI_Op operation) {
  return with_agent(agent, [&](Agent& link) {
    expect(operation != MPI_OP_NULL, "`operation` is null");
    expect(count <= std::numeric_limits<int>::max(), "MPI reduces fewer than 2^31 values at once");
    std::span<std::byte> own = output_at(values, count * extent_of(type));
    expect_reducible(type, operation);
    auto combine = [&](const Operand& lower, Operand upper) {
      expect_same_size(lower.bytes.size(), upper.bytes.size());
      granule::check_mpi(MPI_Reduce_local(lower.bytes.data(), upper.bytes.data(),
                                          static_cast<int>(count), type, operation));
      return upper;
    };
    std::ranges::copy(link.all_reduce(Operand{{own.begin(), own.end()}}, combine).bytes,
                      own.begin());
  });
}

int granule_all_gather(granule_agent* agent, const void* data, size_t size, void* into) {
  return with_agent(
      agent, [&](Agent& link) { join_parts(link.all_gather(input_at(data, size)), size, into); });
}

int granule_all_to_all(granule_agent* agent, const void* data, size_t size, void* into) {
  return with_agent(agent, [&](Agent& link) {
    std::span<const std::byte> all = input_at(data, size * link.count());
    std::vector<std::span<const std::byte>> parts(link.count());
    for (std::size_t to = 0; to < parts.size(); ++to) parts[to] = all.subspan(to * size, size);
    join_parts(link.all_to_all(parts), size, into);
  });
}

int granule_start(granule_agent* agent, const char* region) {
  return with_agent(agent, [&](Agent& link) {
    expect(region != nullptr, "`region` is null");
    agent->regions.emplace(std::piecewise_construct, std::tuple(region), std::tie(link, region));
  });
}

int granule_stop(granule_agent* agent, const char* region) {
  return with_agent(agent, [&](Agent& /*link*/) {
    expect(region != nullptr, "`region` is null");
    auto open = agent->regions.find(region);
    if (open == agent->regions.end())
      throw Error(fmt::format("region '{}' was not started", region));
    agent->regions.erase(open);
  });
}

int granule_start_interaction(granule_agent* agent) {
  return with_agent(agent, [&](Agent& link) {
    agent->interactions.emplace_back(link.group().mailbox().ledger());
  });
}

int granule_stop_interaction(granule_agent* agent) {
  return with_agent(agent, [&](Agent& /*link*/) {
    expect(!agent->interactions.empty(), "interaction was not started");
    agent->interactions.pop_back();
  });
}
