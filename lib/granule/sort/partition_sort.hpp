#pragma once

#include <granule/sort/key_owners.hpp>
#include <granule/sort/sample_sort.hpp>

namespace granule {
namespace sorting {

/// Moves each border between even shares of sorted elements to the nearest change of key.
/// Collective.
Shares shares_of_whole_keys(Group& group, Block& block, const Shares& even);

template <class T, class Allocator>
void change_shares(Group& group, std::vector<T, Allocator>& elements, const Shares& from,
                   const Shares& to) {
  const Plan plan = from.plan_change(to, group.rank());
  if (plan.moves_nothing(group.rank())) return;
  std::vector<T, Allocator> arrived(elements.get_allocator());
  transfer(group, plan, std::span(elements), arrived);
  elements.swap(arrived);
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
