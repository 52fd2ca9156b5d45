// Stable merging of plain records, with no branch on the outcome of a comparison. An inconsistent
// comparator spoils the order, but no record is lost and no bound is crossed.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

namespace granule::sorting {

template <class T>
void copy_records(const T* from, std::size_t count, T* to) {
  if (count == 0) return;  // An empty array may be null, which memcpy forbids.
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a record may be a pointer.
  std::memcpy(static_cast<void*>(to), static_cast<const void*>(from), count * sizeof(T));
}

/// How many of the first `count` elements satisfy `before`, which holds for a prefix of them.
template <class T>
std::size_t count_prefix(const T* elements, std::size_t count, const auto& before) {
  if (count == 0) return 0;
  std::size_t first = 0;
  for (; count > 1; count -= count / 2) {
    first += before(elements[first + count / 2]) ? count / 2 : 0;
  }
  return first + (before(elements[first]) ? 1 : 0);
}

/// How many of `sorted` are less than `pivot` or, `with_ties`, not greater.
template <class T>
std::size_t count_before(const T* sorted, std::size_t count, const T& pivot, bool with_ties,
                         const auto& less) {
  if (with_ties) return count_prefix(sorted, count, [&](const T& x) { return !less(pivot, x); });
  return count_prefix(sorted, count, [&](const T& x) { return less(x, pivot); });
}

/// A merge that works from both ends, which gives the processor two independent chains of work.
template <class T>
struct Merger {
  const T* left;
  const T* left_end;
  const T* right;
  const T* right_end;
  T* out;
  T* out_end;

  Merger(const T* a, std::size_t a_count, const T* b, std::size_t b_count, T* to)
      : left(a),
        left_end(a + a_count),
        right(b),
        right_end(b + b_count),
        out(to),
        out_end(to + a_count + b_count) {}

  /// Places the least and the greatest of the records that remain.
  [[gnu::always_inline]] void step(const auto& less) {
    const bool right_first = less(*right, *left);
    copy_records(right_first ? right : left, 1, out++);
    right += right_first;
    left += !right_first;

    const bool left_last = less(right_end[-1], left_end[-1]);
    copy_records((left_last ? left_end : right_end) - 1, 1, --out_end);
    left_end -= left_last;
    right_end -= !left_last;
  }

  /// How many steps can be taken before the two ends of a run may meet.
  std::ptrdiff_t safe_steps() const { return std::min(left_end - left, right_end - right) / 2; }

  [[gnu::noinline]] void finish(const auto& less) {
    Merger copy = *this;  // Unlike the members, it can live in registers.
    while (auto steps = copy.safe_steps()) {
      for (; steps > 0; --steps) copy.step(less);
    }
    *this = copy;
    // One run is down to a single record, or to none.
    if (left != left_end && right != right_end) {
      const bool lone_left = left_end - left == 1;
      const T*& lone = lone_left ? left : right;
      const T*& rest = lone_left ? right : left;
      const std::size_t before =
          count_before(rest, (lone_left ? right_end : left_end) - rest, *lone, !lone_left, less);
      copy_records(rest, before, out);
      copy_records(lone++, 1, out + before);
      rest += before;
      out += before + 1;
    }
    copy_records(left != left_end ? left : right, out_end - out, out);
  }
};

/// How many of the first `count` records of a merge come from `a`.
template <class T>
std::size_t merge_cut(const T* a, std::size_t a_count, const T* b, std::size_t b_count,
                      std::size_t count, const auto& less) {
  std::size_t low = count - std::min(count, b_count);
  std::size_t high = std::min(count, a_count);
  while (low < high) {
    const std::size_t middle = (low + high) / 2;
    const bool too_many = less(b[count - middle - 1], a[middle]);
    high = too_many ? middle : high;
    low = too_many ? low : middle + 1;
  }
  return low;
}

/// Merges two sorted runs into `out`, which overlaps neither. On a tie, `a` goes first.
template <class T>
void merge_records(const T* a, std::size_t a_count, const T* b, std::size_t b_count, T* out,
                   const auto& less) {
  // A long merge is cut in two, which makes four chains of work.
  const std::size_t half = std::min(a_count, b_count) < 96 ? 0 : (a_count + b_count) / 2;
  const std::size_t a_half = merge_cut(a, a_count, b, b_count, half, less);
  const std::size_t b_half = half - a_half;
  Merger<T> low(a, a_half, b, b_half, out);
  Merger<T> high(a + a_half, a_count - a_half, b + b_half, b_count - b_half, out + half);
  while (auto steps = std::min(low.safe_steps(), high.safe_steps())) {
    for (; steps > 0; --steps) {
      low.step(less);
      high.step(less);
    }
  }
  if (half > 0) Merger(low).finish(less);
  Merger(high).finish(less);
}

}  // namespace granule::sorting
