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
/// `make(first, count)` turns consecutive elements into a parcel.
template <class Make>
auto transfer_parcels(Group& group, const Plan& plan, const Make& make) {
  using Goods = decltype(make(0, 0));
  std::vector<Goods> made;
  made.reserve(plan.sends.size());
  for (std::size_t first = 0; const Parcel& parcel : plan.sends) {
    made.push_back(make(std::exchange(first, first + parcel.count), parcel.count));
  }
  std::vector<Goods> arrived;
  arrived.reserve(plan.receives.size());
  group.trade([&](Messenger& link) {
    Goods* own = nullptr;
    for (std::size_t i = 0; i < made.size(); ++i) {
      const int to = plan.sends[i].rank;
      to == group.rank() ? void(own = &made[i]) : link.post(to, made[i]);
    }
    for (const Parcel& parcel : plan.receives) {
      arrived.push_back(parcel.rank == group.rank() ? std::move(*own)
                                                    : link.receive<Goods>(parcel.rank));
    }
  });
  return arrived;
}

/// The same, for elements that are moved out of `from`, and into `out`.
template <class T>
void transfer_objects(Group& group, const Plan& plan, std::span<T> from, auto out) {
  const auto take = [=](std::size_t first, std::size_t count) {
    const std::move_iterator begin(from.data() + first);
    return std::vector<T>(begin, begin + count);
  };
  for (std::vector<T>& parcel : transfer_parcels(group, plan, take)) {
    out = std::ranges::move(parcel, out).out;
  }
}

}  // namespace granule::sorting
