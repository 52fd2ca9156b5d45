#include <granule/sort/local/few_values.hpp>

#include <algorithm>
#include <cstring>

#include <granule/sort/local/local_sorter.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t most_values = 256;
/// With fewer records, finding out that they have more values would cost too much of the sort.
constexpr std::size_t least_records = 32 * most_values;

/// How often each value occurs, in a hash table that stays nearly empty.
template <class Bits>
class Frequencies {
 public:
  struct Slot {
    Bits value;
    std::size_t count;
  };

  Frequencies() : slots_(storage_.reserve<Slot>(slot_count)) {
    std::fill_n(slots_, slot_count, Slot{});
  }

  /// The value's own slot, or else an empty one for it.
  Slot& operator[](Bits value) {
    std::size_t at = (value * std::uint64_t{0x9e3779b97f4a7c15}) >> (64 - slot_bits);
    while (slots_[at].value != value && slots_[at].count > 0) at = (at + 1) % slot_count;
    return slots_[at];
  }

 private:
  static constexpr int slot_bits = 11;
  static constexpr std::size_t slot_count = std::size_t{1} << slot_bits;

  Scratch storage_;
  Slot* slots_;
};

template <class Bits>
bool sort_by_counting(const RecordOrder& order, Records records) {
  Frequencies<Bits> frequencies;
  Bits values[most_values];
  std::size_t distinct = 0;
  for (std::size_t i = 0; i < records.count; ++i) {
    Bits value = 0;
    std::memcpy(&value, records.data + i * sizeof value, sizeof value);
    auto& slot = frequencies[value];
    if (slot.count++ > 0) continue;
    if (distinct == most_values) return false;
    values[distinct++] = slot.value = value;
  }

  Scratch storage;
  std::byte* sorted = storage.hold(std::as_bytes(std::span(values, distinct)));
  LocalSorter(order).sort({{sorted, distinct}});
  // Different records with equal keys, such as the two zeros, have an order that counts lose.
  for (std::size_t i = 1; i < distinct; ++i) {
    if (!order.less(sorted + (i - 1) * sizeof(Bits), sorted + i * sizeof(Bits))) return false;
  }
  std::memcpy(values, sorted, distinct * sizeof(Bits));
  for (std::byte* out = records.data; const Bits value : std::span(values, distinct)) {
    for (std::size_t left = frequencies[value].count; left > 0; --left, out += sizeof value) {
      std::memcpy(out, &value, sizeof value);
    }
  }
  return true;
}

}  // namespace

bool sort_if_few_values(const RecordOrder& order, Records records) {
  if (records.count < least_records) return false;
  switch (order.record_size) {
    case 1:
      return sort_by_counting<std::uint8_t>(order, records);
    case 2:
      return sort_by_counting<std::uint16_t>(order, records);
    case 4:
      return sort_by_counting<std::uint32_t>(order, records);
    case 8:
      return sort_by_counting<std::uint64_t>(order, records);
    default:
      return false;
  }
}

}  // namespace granule::sorting
