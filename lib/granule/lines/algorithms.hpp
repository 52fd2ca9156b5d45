#pragma once

#include <granule/lines/output_part.hpp>
#include <granule/model/agent.hpp>

/// The agents' work. Each call is collective, takes this agent's share of the input, and leaves its
/// part of the output in `part`.
namespace granule::lines {

/// Every agent partitions its share by the same splitters, and then fetches and sorts a range of
/// the buckets. A line crosses the network at most once.
void sample_sort(Agent& agent, HeldText share, Engine& engine, OutputPart& part);

/// Every agent sorts its share, and then merges and splits it with each neighbour in turn.
void odd_even_sort(Agent& agent, HeldText share, Engine& engine, OutputPart& part);

}  // namespace granule::lines
