#pragma once

#include <tuple>

#include <granule/sort/sample_sort.hpp>

namespace granule {
namespace sorting {

/// Throws unless each array is as long as the keys.
void check_lengths(std::size_t keys, std::initializer_list<std::size_t> arrays);

template <class Range>
concept Column = std::ranges::random_access_range<Range> && std::ranges::sized_range<Range>;

}  // namespace sorting

/// Sorts `keys` as `stable_sort` does, and moves the elements of `arrays` along with them. Each
/// array must be as long as `keys`. Collective. It takes the size of all arrays once more.
template <sorting::Column Keys, class Compare, sorting::Column... Arrays>
  requires std::sortable<std::ranges::iterator_t<Keys>, Compare>
void sort_by_key(sorting::Ranks ranks, Keys&& keys, Compare compare, Arrays&&... arrays) {
  using Key = std::ranges::range_value_t<Keys>;
  using Row = std::tuple<Key, std::ranges::range_value_t<Arrays>...>;
  auto key_of = [](const Row& row) -> const Key& { return std::get<0>(row); };
  const sorting::Ordering<Row, Compare, decltype(key_of)> less{std::move(compare), key_of};

  ranks.run([&](Group& group) {
    const auto count = std::ranges::ssize(keys);
    sorting::check_lengths(count, {static_cast<std::size_t>(std::ranges::size(arrays))...});
    std::vector<Row> rows;
    rows.reserve(count);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      rows.emplace_back(std::ranges::iter_move(std::ranges::begin(keys) + i),
                        std::ranges::iter_move(std::ranges::begin(arrays) + i)...);
    }
    const auto put_back = [&] {
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        std::forward_as_tuple(std::ranges::begin(keys)[i], std::ranges::begin(arrays)[i]...) =
            std::move(rows[i]);
      }
    };
    try {
      sorting::with_block(std::span(rows), less,
                          [&](sorting::Block& block) { sorting::sample_sort(group, block); });
    } catch (...) {
      put_back();  // Another rank's mistake must not cost this one its data.
      throw;
    }
    put_back();
  });
}

/// The same, in ascending order.
template <sorting::Column Keys, sorting::Column... Arrays>
void sort_by_key(sorting::Ranks ranks, Keys&& keys, Arrays&&... arrays) {
  granule::sort_by_key(ranks, keys, std::ranges::less{}, arrays...);
}

}  // namespace granule
