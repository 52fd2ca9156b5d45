#include <granule/sort/local/monotone.hpp>

#include <algorithm>

#include <granule/sort/local/record_size.hpp>

namespace granule::sorting {
namespace {

void reverse(Records records, std::size_t record_size) {
  with_record_size(record_size, [=](auto size) {
    for (std::size_t i = 0; i < records.count / 2; ++i) {
      std::byte* low = records.data + i * size;
      std::byte* high = records.data + (records.count - 1 - i) * size;
      if constexpr (std::is_class_v<decltype(size)>) {
        std::byte held[decltype(size)::value];
        std::memcpy(held, low, size);
        std::memcpy(low, high, size);
        std::memcpy(high, held, size);
      } else {
        std::swap_ranges(low, low + size, high);
      }
    }
  });
}

}  // namespace

bool sort_if_monotone(const RecordOrder& order, Records records) {
  if (order.run_length(records, Trend::never_falls) == records.count) return true;
  const std::size_t falling = order.run_length(records, Trend::falls);
  if (falling < records.count) {
    if (order.run_length(records, Trend::never_rises) < records.count) return false;
    // Equal records are reversed twice, so that they keep their order.
    for (Records rest = records; rest.count > 0;) {
      const std::size_t equal = order.run_length(rest, Trend::never_falls);
      reverse({rest.data, equal}, order.record_size);
      rest = {rest.data + equal * order.record_size, rest.count - equal};
    }
  }
  reverse(records, order.record_size);
  return true;
}

}  // namespace granule::sorting
