#include <fmt/format.h>

#include <granule/bindings/sort.hpp>
#include <granule/sort/distributed/record_block.hpp>
#include <granule/sort/sample_sort.hpp>

namespace granule::bindings {
namespace {

using sorting::Signature;

// Calls `body` with a number of the type that `type` stands for.
void with_key_type(MPI_Datatype type, const auto& body) {
  auto is_among = [&](std::initializer_list<MPI_Datatype> types) {
    return std::ranges::count(types, type) > 0;
  };
  auto is_wide = [&] {
    int size = 0;
    check_mpi(MPI_Type_size(type, &size));
    return size == 8;
  };
  if (type == MPI_FLOAT) return body(float{});
  if (type == MPI_DOUBLE) return body(double{});
  if (is_among({MPI_INT, MPI_LONG, MPI_LONG_LONG, MPI_INT32_T, MPI_INT64_T})) {
    return is_wide() ? body(std::int64_t{}) : body(std::int32_t{});
  }
  expect(is_among(
             {MPI_UNSIGNED, MPI_UNSIGNED_LONG, MPI_UNSIGNED_LONG_LONG, MPI_UINT32_T, MPI_UINT64_T}),
         "keys must be integers or reals of 4 or 8 bytes");
  is_wide() ? body(std::uint64_t{}) : body(std::uint32_t{});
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

template <class Body>
int sorted_by(MPI_Comm comm, Body body) {
  return guarded([&] { collectively(comm, body); });
}

}  // namespace

int sort_records(MPI_Comm comm, void* records, std::size_t count,
                 const sorting::RecordOrder& order) {
  return sorted_by(comm, [&](Group& group) {
    expect_array(records, count, order.record_size, "records");
    expect(order.record_size > 0, "`size` is 0");
    agree_on_size(group, order.record_size, "size");
    sort_block(group, sorting::RecordBlock(order, {static_cast<std::byte*>(records), count}));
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
  int status = guarded(
      [&] { before_collective(comm, [&] { expect(compare != nullptr, "`compare` is null"); }); });
  if (status != GRANULE_SUCCESS) return status;
  auto less = [=](const std::byte* a, const std::byte* b) { return compare(a, b, context) < 0; };
  return sort_records(comm, records, count, CallbackOrder<decltype(less)>(less, size));
}
