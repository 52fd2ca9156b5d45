// The patterns of communication that the sorts share. All are collective.
#pragma once

#include <granule/sort/distributed/block.hpp>

namespace granule::sorting {

/// What every rank learns of the others before a sort.
struct Census {
  Shares shares;
  bool all_sorted;
};

/// Throws `Error` if the ranks' signatures differ.
Census take_census(Group& group, std::size_t count, Signature signature, bool sorted = false);

/// Every rank's bytes, joined in an order that all ranks share.
std::vector<std::byte> pool(Group& group, codec::Bytes bytes);

/// Completes a plan, by telling each rank who sends to it. That takes log2(ranks) messages a rank.
Plan announce(Group& group, std::vector<Parcel> sends);

/// Carries out a plan for elements that must be encoded, and returns each sender's parcel.
template <class T>
std::vector<std::vector<T>> transfer_objects(Group& group, const Plan& plan, std::span<T> from) {
  std::span<T> own;
  for (const Parcel& parcel : plan.sends) {
    if (parcel.rank == group.rank()) {
      own = from.first(parcel.count);
    } else {
      group.send(parcel.rank, std::span<const T>(from.first(parcel.count)));
    }
    from = from.subspan(parcel.count);
  }
  std::vector<std::vector<T>> parcels;
  parcels.reserve(plan.receives.size());
  for (const Parcel& parcel : plan.receives) {
    if (parcel.rank == group.rank()) {
      reserve_large(parcels.emplace_back(), own.size());
      std::ranges::move(own, std::back_inserter(parcels.back()));
    } else {
      parcels.push_back(group.receive<std::vector<T>>(parcel.rank));
    }
  }
  return parcels;
}

}  // namespace granule::sorting
