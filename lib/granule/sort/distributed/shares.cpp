#include <granule/sort/distributed/shares.hpp>

#include <algorithm>

namespace granule::sorting {

bool Plan::moves_nothing(int rank) const {
  const auto own = [=](const Parcel& parcel) { return parcel.rank == rank; };
  return std::ranges::all_of(sends, own) && std::ranges::all_of(receives, own);
}

std::size_t Plan::received_count() const {
  std::size_t count = 0;
  for (const Parcel& parcel : receives) count += parcel.count;
  return count;
}

Shares Shares::even(std::uint64_t total, int ranks) {
  std::vector<std::uint64_t> starts(ranks + 1);
  for (std::uint64_t i = 0; i < starts.size(); ++i) {
    starts[i] = total / ranks * i + std::min(i, total % ranks);
  }
  return Shares(std::move(starts));
}

Shares Shares::full_blocks(std::uint64_t total, int ranks) {
  const std::uint64_t block = (total + ranks - 1) / ranks;
  std::vector<std::uint64_t> starts(ranks + 1);
  for (std::uint64_t i = 0; i < starts.size(); ++i) starts[i] = std::min(block * i, total);
  return Shares(std::move(starts));
}

std::uint64_t Shares::largest() const {
  std::uint64_t most = 0;
  for (int rank = 0; rank < ranks(); ++rank) most = std::max(most, count(rank));
  return most;
}

int Shares::holder_of(std::uint64_t position) const {
  return static_cast<int>(std::ranges::upper_bound(starts_, position) - starts_.begin()) - 1;
}

bool Shares::only_tail_is_short() const {
  const std::uint64_t block = largest();
  for (int rank = 0; rank < ranks(); ++rank) {
    if (start(rank) != std::min(block * rank, total())) return false;
  }
  return true;
}

Shares Shares::part(int first, int ranks) const {
  std::vector<std::uint64_t> starts(starts_.begin() + first, starts_.begin() + first + ranks + 1);
  for (std::uint64_t& position : starts) position -= start(first);
  return Shares(std::move(starts));
}

void Shares::add_holders(std::uint64_t first, std::uint64_t count,
                         std::vector<Parcel>& parcels) const {
  for (const std::uint64_t last = first + count; first < last;) {
    const int rank = holder_of(first);
    const std::uint64_t end = std::min(start(rank + 1), last);
    parcels.push_back({rank, end - first});
    first = end;
  }
}

Plan Shares::plan_change(const Shares& others, int rank) const {
  Plan plan;
  others.add_holders(start(rank), count(rank), plan.sends);
  add_holders(others.start(rank), others.count(rank), plan.receives);
  return plan;
}

}  // namespace granule::sorting
