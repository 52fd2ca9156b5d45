#include <cmath>
#include <random>

#include "bindings/status.hpp"

namespace {

// Every rank knows all keys, and holds an uneven share of them. Rank 1 may have none.
struct Spread {
  Spread(std::size_t scale, int distinct) {
    std::mt19937 random(1);
    for (int rank = 0; rank < test::ranks(); ++rank) {
      std::size_t share = rank == 1 && test::ranks() > 2 ? 0 : scale + rank;
      if (rank == test::rank()) first = keys.size(), count = share;
      while (share-- > 0) keys.push_back(static_cast<int>(random() % distinct) - distinct / 2);
    }
  }

  /// The places in `keys` of what this rank should have after a stable sort.
  std::vector<std::size_t> sorted_places(bool descending) const {
    if (keys.empty()) return {};
    // The test is compiled without optimization, and the C library's sort is not.
    using Ranked = std::int64_t;
    std::vector<Ranked> all(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      all[i] = Ranked{descending ? -keys[i] : keys[i]} << 32 | static_cast<Ranked>(i);
    }
    std::qsort(all.data(), all.size(), sizeof(Ranked), [](const void* a, const void* b) {
      return *static_cast<const Ranked*>(a) < *static_cast<const Ranked*>(b) ? -1 : 1;
    });
    std::vector<std::size_t> places(count);
    for (std::size_t i = 0; i < count; ++i) places[i] = static_cast<std::uint32_t>(all[first + i]);
    return places;
  }

  std::vector<int> keys;
  std::size_t first = 0;
  std::size_t count = 0;
};

// A payload or record of any size, which tells where it came from.
std::string tag(std::size_t place, std::size_t size) {
  std::string bytes(size, static_cast<char>(place));
  std::memcpy(bytes.data(), &place, std::min(size, sizeof place));
  return bytes;
}

template <class Key>
void check_numbers(MPI_Datatype type, const Spread& spread, std::size_t payload_size) {
  constexpr Key middle = std::is_signed_v<Key> ? 0 : std::numeric_limits<Key>::max() / 2;
  auto key_at = [&](std::size_t place) { return static_cast<Key>(spread.keys[place]) + middle; };
  for (granule_order order : {GRANULE_ASCENDING, GRANULE_DESCENDING}) {
    std::vector<Key> keys;
    std::vector<Key> sorted_keys;
    std::string payload;
    std::string sorted_payload;
    for (std::size_t own = spread.first; std::size_t place : spread.sorted_places(order != 0)) {
      keys.push_back(key_at(own));
      payload += tag(own++, payload_size);
      sorted_keys.push_back(key_at(place));
      sorted_payload += tag(place, payload_size);
    }
    std::vector<Key> alone = keys;
    CHECK(granule_sort(MPI_COMM_WORLD, alone.data(), alone.size(), type, order) == 0);
    CHECK(granule_sort_by_key(MPI_COMM_WORLD, keys.data(), keys.size(), type, order, payload.data(),
                              payload_size) == 0);
    CHECK((alone == sorted_keys && keys == sorted_keys && payload == sorted_payload));
  }
}

int compare_first_ints(const void* a, const void* b, void* sign) {
  int left = 0;
  int right = 0;
  std::memcpy(&left, a, sizeof left);
  std::memcpy(&right, b, sizeof right);
  return *static_cast<int*>(sign) * (left - right);
}

}  // namespace

TEST_CASE("C sorts numbers of each type, alone and with a payload") {
  Spread spread(GENERATE(0, 300), GENERATE(5, 1 << 20));
  check_numbers<std::int32_t>(MPI_INT, spread, 1);
  check_numbers<std::uint32_t>(MPI_UINT32_T, spread, 4);
  check_numbers<std::int64_t>(MPI_LONG_LONG, spread, 8);
  check_numbers<std::uint64_t>(MPI_UINT64_T, spread, 24);
  check_numbers<float>(MPI_FLOAT, spread, 7);
  check_numbers<double>(MPI_DOUBLE, spread, 100);
}

TEST_CASE("C sorts take Fortran's names for types") {
  check_numbers<MPI_Fint>(MPI_INTEGER, Spread(10, 100), 4);
  check_numbers<double>(MPI_DOUBLE_PRECISION, Spread(10, 100), 4);
}

TEST_CASE("C sorts large arrays with a payload") {
  check_numbers<double>(MPI_DOUBLE, Spread(12'000, 1000), 99);
}

TEST_CASE("C sorts NaNs last") {
  std::array keys{std::nan(""), 1.0, -HUGE_VAL};
  std::array payload{0, 1, 2};
  CHECK(granule_sort_by_key(MPI_COMM_SELF, keys.data(), 3, MPI_DOUBLE, GRANULE_DESCENDING,
                            payload.data(), sizeof(int)) == 0);
  CHECK(payload == std::array{1, 2, 0});
}

TEST_CASE("C sorts records stably with a comparator") {
  auto [scale, size] =
      GENERATE(table<int, int>({{0, 4}, {500, 16}, {500, 13}, {5000, 24}, {12'000, 100}}));
  Spread spread(scale, GENERATE(3, 1 << 20));
  auto record_at = [&, rest = size - sizeof(int)](std::size_t place) {
    return tag(spread.keys[place], sizeof(int)) + tag(place, rest);
  };
  std::string records;
  std::string sorted;
  for (std::size_t own = spread.first; std::size_t place : spread.sorted_places(true)) {
    records += record_at(own++);
    sorted += record_at(place);
  }
  int sign = -1;
  for (int time = 0; time < 2; ++time) {
    CHECK(granule_sort_records(MPI_COMM_WORLD, records.data(), spread.count, size,
                               compare_first_ints, &sign) == 0);
    CHECK((records == sorted));
  }
}

TEST_CASE("A wrong argument to a C sort gives a code and a message on every rank") {
  int last = test::ranks() - 1;
  bool errs = test::rank() == last;
  std::array keys{2, 1, 0, 0};
  int sign = 1;
  test::check_refused(
      granule_sort(MPI_COMM_WORLD, keys.data(), 2, errs ? MPI_SHORT : MPI_INT, GRANULE_ASCENDING),
      last, "of 4 or 8 bytes, and these are integers of 2 bytes");
  test::check_refused(
      granule_sort(MPI_COMM_WORLD, errs ? nullptr : keys.data(), 2, MPI_INT, GRANULE_ASCENDING),
      last, "`keys` is null");
  test::check_refused(
      granule_sort(MPI_COMM_WORLD, keys.data(), errs ? -1 : 2, MPI_INT, GRANULE_ASCENDING), last,
      "`keys` cannot have -1 items");
  CHECK(granule_sort(MPI_COMM_NULL, keys.data(), 2, MPI_INT, GRANULE_ASCENDING) ==
        GRANULE_ERROR_USAGE);
  if (last > 0) {
    CHECK(granule_sort_records(MPI_COMM_WORLD, keys.data(), 2, errs ? 8 : 4, compare_first_ints,
                               &sign) != 0);
    CHECK_THAT(granule_error_message(), test::contains("`size` is 4 on one rank and 8 on another"));
  }
  CHECK(keys[0] + keys[1] == 3);
}
