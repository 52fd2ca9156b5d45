#pragma once

#include <vector>

namespace bench {

/// The function of every contender: a chain of `steps` dependent multiplications.
double compute(double steps);

/// Plain MPI on two ranks. The agent has two batches in hand, and the host runs one of its own
/// between looks at its mail.
std::vector<double> map_in_fixed_batches(const std::vector<double>& items, std::size_t batch);

/// Boost.MPI on two ranks, with one item to a message. A host that works runs an item of its own
/// whenever no result is waiting.
std::vector<double> map_one_at_a_time(const std::vector<double>& items, bool host_works);

void add_large_cases();

}  // namespace bench
