#include <fmt/format.h>

#include <granule/bindings/agent.hpp>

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

void join_parts(const std::vector<Buffer>& parts, std::size_t size, void* into) {
  auto next = output_at(into, size * parts.size()).begin();
  for (const Buffer& part : parts) {
    if (part.size() != size) {
      throw Error(fmt::format("the agents gave {} bytes and {}", size, part.size()));
    }
    next = std::ranges::copy(part, next).out;
  }
}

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
