#pragma once

#include <granule/sort/distributed/elements.hpp>
#include <granule/sort/distributed/odd_even.hpp>
#include <granule/sort/odd_even_rounds.hpp>

namespace granule {
namespace sorting {

/// Calls `body(block, shares)` on blocks of which only the tail is short, because n rounds do not
/// sort others. Where the counts are not like that, elements shift first, and shift back after.
/// Collective.
template <class Less>
void on_full_blocks(Group& group, std::span<typename Less::Element> elements, const auto& body) {
  using T = Less::Element;
  const Shares shares = take_census(group, elements.size(), signature_of<Less>()).shares;
  if (shares.only_tail_is_short()) return body(elements, shares);

  const Shares full = Shares::full_blocks(shares.total(), group.size());
  const Plan there = shares.plan_change(full, group.rank());
  const Plan back{there.receives, there.sends};
  if constexpr (is_record<T>) {
    Scratch storage;
    const std::span block(storage.reserve<T>(there.received_count()), there.received_count());
    transfer_records(group, there, sizeof(T), bytes_of(elements), bytes_of(block));
    body(block, full);
    transfer_records(group, back, sizeof(T), bytes_of(block), bytes_of(elements));
  } else {
    std::vector<T> block;
    block.reserve(there.received_count());
    transfer_objects(group, there, elements, std::back_inserter(block));
    body(std::span(block), full);
    transfer_objects(group, back, std::span(block), elements.begin());
  }
}

/// The algorithm of Araki et al.: the lower partner sends its whole block and waits, and the upper
/// one merges and returns the lower half, in every one of the n rounds. Collective.
template <class T>
void published_odd_even_sort(Group& group, std::span<T> block, const auto& less) {
  std::sort(block.begin(), block.end(), std::cref(less));
  work::tree(block.size(), block.size(), work::branching_comparison);
  odd_even_rounds(group, false, [&](int partner) {
    if (partner > group.rank()) {
      group.send(partner, std::span<const T>(block));
      std::ranges::move(group.receive<std::vector<T>>(partner), block.begin());
      return true;
    }
    auto lower = group.receive<std::vector<T>>(partner);
    std::vector<T> merged;
    merged.reserve(lower.size() + block.size());
    std::merge(std::move_iterator(lower.begin()), std::move_iterator(lower.end()),
               std::move_iterator(block.begin()), std::move_iterator(block.end()),
               std::back_inserter(merged), std::cref(less));
    work::each(merged.size(), work::branching_comparison);
    group.send(partner, std::span<const T>(merged).first(lower.size()));
    std::ranges::move(std::span(merged).last(block.size()), block.begin());
    return true;
  });
}

}  // namespace sorting

/// Sorts as `sort` does, but by block odd-even transposition, in which elements move between
/// neighbouring ranks. Collective, with the same rules. It takes up to as many rounds as there are
/// ranks, and few if no element is far from its place.
template <class Range, class Compare = std::ranges::less, class Project = std::identity>
  requires sorting::Sortable<Range, Compare, Project>
void odd_even_sort(sorting::Ranks ranks, Range&& range, Compare compare = {},
                   Project project = {}) {
  using Less = sorting::OrderingOf<Range, Compare, Project>;
  const Less less{std::move(compare), std::move(project)};
  ranks.run([&](Group& group) {
    sorting::on_full_blocks<Less>(group, sorting::span_of(range),
                                  [&](auto elements, const sorting::Shares& shares) {
                                    sorting::with_block(elements, less, [&](sorting::Block& block) {
                                      sorting::odd_even_sort(group, block, shares);
                                    });
                                  });
  });
}

/// A kernel for `run` that sorts as `odd_even_sort` does.
template <class Compare = std::ranges::less, class Project = std::identity>
struct OddEvenSort {
  /// The paper's form: `std::sort`, whole blocks sent, one partner merging, and all n rounds.
  bool as_published = false;
  Compare compare = {};  ///< As for `sort`.
  Project project = {};  ///< As for `sort`.

  /// Has `run` cut blocks that n rounds can sort.
  static constexpr bool wants_full_blocks = true;

  /// Collective. Returns this agent's part of the sorted whole.
  template <class T>
  std::vector<T> operator()(Agent& agent, std::vector<T> block) const {
    if (!as_published) {
      granule::odd_even_sort(agent, block, compare, project);
      return block;
    }
    using Less = sorting::Ordering<T, Compare, Project>;
    sorting::on_full_blocks<Less>(agent.group(), block, [&](auto elements, const sorting::Shares&) {
      sorting::published_odd_even_sort(agent.group(), elements, Less{compare, project});
    });
    return block;
  }
};

}  // namespace granule
