#include <granule/sort/distributed/collectives.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace granule::sorting {
namespace {

void expect_same(Signature first, Signature other, int rank) {
  if (first.type != other.type) {
    throw Error(fmt::format("cannot sort: rank 0 has elements of type {}, but rank {} of type {}",
                            codec::type_name(first.type), rank, codec::type_name(other.type)));
  }
  if (first.direction != other.direction) {
    throw Error(fmt::format("cannot sort: ranks 0 and {} have different comparators", rank));
  }
}

}  // namespace

Census take_census(Group& group, std::size_t count, Signature signature, bool sorted) {
  struct Entry {
    std::uint64_t count;
    std::uint32_t type;
    Signature::Direction direction;
    bool sorted;
  };
  const auto entries = group.all_gather(Entry{count, signature.type, signature.direction, sorted});
  std::vector<std::uint64_t> starts(group.size() + 1);
  for (int rank = 0; rank < group.size(); ++rank) {
    const Entry& entry = entries[rank];
    expect_same({entries[0].type, entries[0].direction}, {entry.type, entry.direction}, rank);
    starts[rank + 1] = starts[rank] + entry.count;
  }
  return {Shares(std::move(starts)), std::ranges::all_of(entries, &Entry::sorted)};
}

std::vector<std::byte> pool(Group& group, codec::Bytes bytes) {
  return group.all_reduce(bytes, [](std::vector<std::byte> lower, std::vector<std::byte> upper) {
    lower.insert(lower.end(), upper.begin(), upper.end());
    return lower;
  });
}

Plan announce(Group& group, std::vector<Parcel> sends) {
  struct Notice {
    int from;
    int to;
    std::uint64_t count;
  };
  std::vector<Notice> held;
  held.reserve(sends.size());
  for (const Parcel& parcel : sends) held.push_back({group.rank(), parcel.rank, parcel.count});

  // In each step a notice covers one bit of the distance that it has left to go.
  const int ranks = group.size();
  for (int step = 1; step < ranks; step *= 2) {
    const auto leaving = std::ranges::partition(held, [&](const Notice& notice) {
      return ((notice.to - group.rank() + ranks) % ranks & step) == 0;
    });
    std::vector<Notice> arrived;
    group.trade([&](Messenger& link) {
      link.post((group.rank() + step) % ranks, std::span<const Notice>(leaving), false);
      link.receive_into((group.rank() - step + ranks) % ranks, arrived);
    });
    held.erase(leaving.begin(), held.end());
    held.insert(held.end(), arrived.begin(), arrived.end());
  }

  std::ranges::sort(held, {}, &Notice::from);
  Plan plan{.sends = std::move(sends)};
  for (const Notice& notice : held) plan.receives.push_back({notice.from, notice.count});
  return plan;
}

}  // namespace granule::sorting
