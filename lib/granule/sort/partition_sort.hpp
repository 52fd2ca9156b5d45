#pragma once

#include <granule/sort/key_owners.hpp>
#include <granule/sort/sample_sort.hpp>

namespace granule {
namespace sorting {

/// Moves each border between even shares of sorted elements to the nearest change of key.
/// Collective.
Shares shares_of_whole_keys(Group& group, Block& block, const Shares& even);

/// Copies only what changes rank, which between two time steps is little. Collective.
template <class T, class Allocator>
void change_shares(Group& group, std::vector<T, Allocator>& elements, const Shares& from,
                   const Shares& to) {
  const int here = group.rank();
  const Plan plan = from.plan_change(to, here);
  const auto index = [&](int rank) {
    return std::clamp(to.start(rank), from.start(here), from.start(here + 1)) - from.start(here);
  };
  const auto moving = [](auto& vector, std::size_t i) {
    return std::move_iterator(vector.data() + i);
  };
  auto parcels = transfer_parcels(group, plan, [&](std::size_t first, std::size_t count) {
    if (first >= index(here) && first < index(here + 1)) count = 0;
    return std::vector<T>(moving(elements, first), moving(elements, first + count));
  });
  elements.erase(elements.begin() + index(here + 1), elements.end());
  elements.erase(elements.begin(), elements.begin() + index(here));
  if (elements.capacity() > 2 * to.count(here)) elements.shrink_to_fit();
  // With a little to spare, the next time step need not move the vector again.
  if (elements.capacity() < to.count(here)) elements.reserve(to.count(here) + to.count(here) / 16);

  std::vector<T> lower;
  for (std::size_t i = 0; i < parcels.size(); ++i) {
    std::vector<T> parcel = std::move(parcels[i]);
    const auto append_to = [&](auto& vector) {
      vector.insert(vector.end(), moving(parcel, 0), moving(parcel, parcel.size()));
    };
    plan.receives[i].rank < here ? append_to(lower) : append_to(elements);
  }
  elements.insert(elements.begin(), moving(lower, 0), moving(lower, lower.size()));
}

}  // namespace sorting

/// Sorts as `stable_sort` does, but resizes the vectors to shares that are as even as they can be
/// with all equal keys on one rank. Returns the `KeyOwners`. Collective, with the rules of `sort`.
template <class T, class Allocator, class Compare = std::ranges::less,
          class Project = std::identity>
  requires sorting::Sortable<std::vector<T, Allocator>&, Compare, Project>
auto partition_sort(sorting::Ranks ranks, std::vector<T, Allocator>& elements, Compare compare = {},
                    Project project = {}) {
  using namespace sorting;
  using Less = Ordering<T, Compare, Project>;
  const Less less{compare, std::move(project)};
  using Key = decltype(detached(less.key(elements.front())));

  std::vector<std::optional<Key>> first_keys;
  ranks.run([&](Group& group) {
    const Shares given = take_census(group, elements.size(), signature_of<Less>()).shares;
    const Shares even = Shares::even(given.total(), group.size());
    change_shares(group, elements, given, even);
    Shares whole = even;
    with_block(std::span(elements), less, [&](Block& block) {
      sample_sort(group, block);
      whole = shares_of_whole_keys(group, block, even);
    });
    change_shares(group, elements, even, whole);
    std::optional<Key> first;
    if (!elements.empty()) first = detached(less.key(elements.front()));
    first_keys = group.all_gather(first);
  });
  return KeyOwners<Key, Compare>(std::move(first_keys), std::move(compare));
}

}  // namespace granule
