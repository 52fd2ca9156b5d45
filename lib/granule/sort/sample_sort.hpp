#pragma once

#include <granule/sort/distributed/elements.hpp>
#include <granule/sort/distributed/levels.hpp>

namespace granule {

/// As `sort`, and equal elements keep their order: by rank, and then by position. Collective.
template <class Range, class Compare = std::ranges::less, class Project = std::identity>
  requires sorting::Sortable<Range, Compare, Project>
void stable_sort(sorting::Ranks ranks, Range&& range, Compare compare = {}, Project project = {}) {
  const sorting::OrderingOf<Range, Compare, Project> less{std::move(compare), std::move(project)};
  ranks.run([&](Group& group) {
    sorting::with_block(sorting::span_of(range), less,
                        [&](sorting::Block& block) { sorting::sample_sort(group, block); });
  });
}

/// Sorts the ranges of all `ranks` (an `MPI_Comm` or an `Agent`) as one sequence. Every rank keeps
/// its count. Collective: the element type, `compare` and `project` must match on all ranks.
/// With `less` or `greater`, NaNs go last. If a rank throws, all do, and the ranges are left with
/// valid but unspecified values.
template <class Range, class Compare = std::ranges::less, class Project = std::identity>
  requires sorting::Sortable<Range, Compare, Project>
void sort(sorting::Ranks ranks, Range&& range, Compare compare = {}, Project project = {}) {
  granule::stable_sort(ranks, range, std::move(compare), std::move(project));
}

/// A kernel for `run` that sorts as `sort` does.
template <class Compare = std::ranges::less, class Project = std::identity>
struct SampleSort {
  Compare compare = {};  ///< As for `sort`.
  Project project = {};  ///< As for `sort`.

  /// Collective. Returns this agent's part of the sorted whole.
  template <class T>
  std::vector<T> operator()(Agent& agent, std::vector<T> block) const {
    granule::sort(agent, block, compare, project);
    return block;
  }
};

}  // namespace granule
