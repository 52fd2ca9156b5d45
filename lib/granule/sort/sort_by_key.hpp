#pragma once

#include <tuple>

#include <granule/sort/sample_sort.hpp>

namespace granule {
namespace sorting {

/// Throws unless each array is as long as the keys.
void check_lengths(std::size_t keys, std::initializer_list<std::size_t> arrays);

template <class Range>
concept Column = std::ranges::random_access_range<Range> && std::ranges::sized_range<Range>;

/// What holds a column's value in a row: the value's own type, unless that is a C array.
template <class Value>
struct Cell : std::type_identity<Value> {};
template <class Item, std::size_t Count>
struct Cell<Item[Count]> : std::type_identity<std::array<typename Cell<Item>::type, Count>> {};

/// Moves a `Value` into its cell, or out of it.
template <class Value>
void move_value(auto&& from, auto&& to) {
  if constexpr (std::is_array_v<Value>) {
    for (std::size_t i = 0; i < std::extent_v<Value>; ++i) {
      move_value<std::remove_extent_t<Value>>(std::move(from[i]), to[i]);
    }
  } else {
    to = std::forward<decltype(from)>(from);
  }
}

/// Moves a value out of a column.
template <class Range, class Value = std::ranges::range_value_t<Range>>
typename Cell<Value>::type take_cell(Range& column, std::ptrdiff_t i) {
  if constexpr (std::is_array_v<Value>) {
    typename Cell<Value>::type cell;
    move_value<Value>(std::ranges::begin(column)[i], cell);
    return cell;
  } else {
    return std::ranges::iter_move(std::ranges::begin(column) + i);
  }
}

/// Moves it back.
template <class Range>
void put_cell(auto& cell, Range& column, std::ptrdiff_t i) {
  move_value<std::ranges::range_value_t<Range>>(std::move(cell), std::ranges::begin(column)[i]);
}

}  // namespace sorting

/// Sorts `keys` as `stable_sort` does, and moves the elements of `arrays` along with them. Each
/// array must be as long as `keys`. Collective. It takes the size of all arrays once more.
template <sorting::Column Keys, class Compare, sorting::Column... Arrays>
  requires std::sortable<std::ranges::iterator_t<Keys>, Compare>
void sort_by_key(sorting::Ranks ranks, Keys&& keys, Compare compare, Arrays&&... arrays) {
  using Key = std::ranges::range_value_t<Keys>;
  using Row = std::tuple<Key, typename sorting::Cell<std::ranges::range_value_t<Arrays>>::type...>;
  auto key_of = [](const Row& row) -> const Key& { return std::get<0>(row); };
  const sorting::Ordering<Row, Compare, decltype(key_of)> less{std::move(compare), key_of};

  ranks.run([&](Group& group) {
    const auto count = std::ranges::ssize(keys);
    sorting::check_lengths(count, {static_cast<std::size_t>(std::ranges::size(arrays))...});
    std::vector<Row> rows;
    rows.reserve(count);
    for (std::ptrdiff_t i = 0; i < count; ++i) {
      rows.emplace_back(sorting::take_cell(keys, i), sorting::take_cell(arrays, i)...);
    }
    const auto put_back = [&] {
      for (std::ptrdiff_t i = 0; i < count; ++i) {
        const auto put_row = [&](Key& key, auto&... cells) {
          sorting::put_cell(key, keys, i);
          (sorting::put_cell(cells, arrays, i), ...);
        };
        std::apply(put_row, rows[i]);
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

/// The same, in ascending order. Collective.
template <sorting::Column Keys, sorting::Column... Arrays>
void sort_by_key(sorting::Ranks ranks, Keys&& keys, Arrays&&... arrays) {
  granule::sort_by_key(ranks, keys, std::ranges::less{}, arrays...);
}

}  // namespace granule
