#include <fmt/format.h>

#include <granule/bindings/byte_order.hpp>
#include <granule/bindings/datatype.hpp>
#include <granule/bindings/sort.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/local/typed_order.hpp>
#include <granule/sort/sample_sort.hpp>

namespace granule::bindings {
namespace {

using sorting::Signature;

// Calls `body` with a number of the type that `type` stands for.
void with_key_type(MPI_Datatype type, const auto& body) {
  using enum Datatype::Kind;
  const Datatype keys = Datatype::of(type);
  if (keys == Datatype{integer, 4}) return body(std::int32_t{});
  if (keys == Datatype{integer, 8}) return body(std::int64_t{});
  if (keys == Datatype{natural, 4}) return body(std::uint32_t{});
  if (keys == Datatype{natural, 8}) return body(std::uint64_t{});
  if (keys == Datatype{real, 4}) return body(float{});
  if (keys == Datatype{real, 8}) return body(double{});
  throw Error("keys must be integers or reals of 4 or 8 bytes, and these are " + keys.text());
}

bool is_descending(granule_order order) {
  expect(order == GRANULE_ASCENDING || order == GRANULE_DESCENDING,
         "`order` is neither of the two");
  return order == GRANULE_DESCENDING;
}

void agree_on_size(Group& group, std::size_t size, const char* name) {
  group.all_reduce(size, [&](std::size_t lower, std::size_t upper) {
    if (lower == upper) return lower;
    throw Error(fmt::format("`{}` is {} on one rank and {} on another", name, lower, upper));
  });
}

void sort_block(Group& group, sorting::Block&& block) {
  sorting::sample_sort(group, block);
  block.commit();
}

template <class Key, class Compare>
void sort_numbers(Group& group, std::span<Key> keys) {
  sorting::with_block(keys, sorting::Ordering<Key, Compare, std::identity>{},
                      [&](sorting::Block& block) { sorting::sample_sort(group, block); });
}

// As in `sort_by_key`, each key and its payload are packed in a row.
template <class Key>
void sort_rows(Group& group, std::span<Key> keys, bool descending, std::byte* payload,
               std::size_t payload_size) {
  KeyOrder<Key> order(sizeof(Key) + payload_size, descending);
  sorting::Scratch storage;
  Records rows{storage.reserve<std::byte>(keys.size() * order.record_size), keys.size()};
  auto for_each_field = [&](auto copy) {
    sorting::with_size_among<8, 4, 16, 24>(payload_size, [&](auto size) {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        std::byte* row = rows.data + i * (sizeof(Key) + size);
        copy(row, &keys[i], sizeof(Key));
        copy(row + sizeof(Key), payload + i * size, size);
      }
    });
  };
  for_each_field([](void* row, void* field, std::size_t size) { std::memcpy(row, field, size); });
  auto direction = descending ? Signature::Direction::descending : Signature::Direction::ascending;
  sort_block(group, sorting::RecordBlock(order, rows, {codec::type_id<Key>(), direction}));
  for_each_field([](void* row, void* field, std::size_t size) { std::memcpy(field, row, size); });
}

// Records of the commonest sizes get the loops of C++, which move them and not their addresses.
template <std::size_t size>
void with_order(std::integral_constant<std::size_t, size> /*size*/, const Comparator& less,
                const auto& body) {
  using Record = std::array<std::byte, size>;
  auto address = [](const Record& record) -> const void* { return &record; };
  const sorting::Ordering<Record, Comparator, decltype(address)> ordering{less, address};
  body(sorting::OrderFor<std::remove_const_t<decltype(ordering)>>(ordering));
}

void with_order(std::size_t size, const Comparator& less, const auto& body) {
  body(CallbackOrder<Comparator>(less, size));
}

template <class Body>
int sorted_by(MPI_Comm comm, Body body) {
  return guarded([&] { collectively(comm, body); });
}

}  // namespace

int sort_records(MPI_Comm comm, void* records, std::size_t count, std::size_t size,
                 const Comparator& less) {
  return sorted_by(comm, [&](Group& group) {
    expect(less.function != nullptr, "`compare` is null");
    expect_array(records, count, size, "records");
    expect(size > 0, "`size` is 0");
    agree_on_size(group, size, "size");
    sorting::with_size_among<16, 8, 24, 32>(size, [&](auto known_size) {
      with_order(known_size, less, [&](const sorting::RecordOrder& order) {
        sort_block(group, sorting::RecordBlock(order, {static_cast<std::byte*>(records), count}));
      });
    });
  });
}

}  // namespace granule::bindings

int granule_sort(MPI_Comm comm, void* keys, size_t count, MPI_Datatype type, granule_order order) {
  using namespace granule::bindings;
  return sorted_by(comm, [&](granule::Group& group) {
    with_key_type(type, [&]<class Key>(Key /*example*/) {
      expect_array(keys, count, sizeof(Key), "keys");
      auto* sort = is_descending(order) ? sort_numbers<Key, std::ranges::greater>
                                        : sort_numbers<Key, std::ranges::less>;
      sort(group, {static_cast<Key*>(keys), count});
    });
  });
}

int granule_sort_by_key(MPI_Comm comm, void* keys, size_t count, MPI_Datatype type,
                        granule_order order, void* payload, size_t payload_size) {
  using namespace granule::bindings;
  return sorted_by(comm, [&](granule::Group& group) {
    expect_array(payload, count, payload_size, "payload");
    expect(payload_size > 0, "`payload_size` is 0");
    agree_on_size(group, payload_size, "payload_size");
    with_key_type(type, [&]<class Key>(Key /*example*/) {
      expect_array(keys, count, sizeof(Key), "keys");
      sort_rows<Key>(group, {static_cast<Key*>(keys), count}, is_descending(order),
                     static_cast<std::byte*>(payload), payload_size);
    });
  });
}

int granule_sort_records(MPI_Comm comm, void* records, size_t count, size_t size,
                         granule_comparator compare, void* context) {
  using namespace granule::bindings;
  return sort_records(comm, records, count, size, Comparator::in_c(compare, context));
}
