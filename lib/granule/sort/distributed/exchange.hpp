// Moving plain records between ranks.
#pragma once

#include <granule/sort/distributed/block.hpp>
#include <granule/sort/local/record_order.hpp>

namespace granule::sorting {

/// Consecutive positions in an array.
struct Stretch {
  std::size_t first;
  std::size_t count;
};

/// Carries out a plan from one array to another, which takes the parcels in their senders' order.
/// Collective.
void transfer_records(Group& group, const Plan& plan, std::size_t record_size, std::byte* from,
                      std::byte* to);

/// Carries out a plan that keeps all counts, with no second array. Collective. The parcel
/// `plan.receives[i]` fills the stretches `targets[i]`, one after another.
void exchange_in_place(Group& group, const Plan& plan, Records records, std::size_t record_size,
                       std::vector<std::vector<Stretch>> targets);

}  // namespace granule::sorting
