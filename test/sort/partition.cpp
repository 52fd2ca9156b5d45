#include "spread.hpp"

namespace {

using namespace spread;
using samples::by_key;
using samples::Row;

Counts counts_of(std::size_t count) {
  Counts counts;
  granule::collectively(MPI_COMM_WORLD,
                        [&](granule::Group& group) { counts = group.all_gather(count); });
  return counts;
}

}  // namespace

TEST_CASE("partition_sort evens the shares, keeps equal keys together, and names their owners") {
  Random random(40);
  for (const auto& distribution : inputs::distributions) {
    for (const std::size_t total : {0, 2, 3000}) {
      INFO(distribution.name << ", " << total);
      const auto all = samples::rows(distribution, total, random);
      const auto expected = stably_sorted(all, by_key);
      auto rows = own_part(all, unevenly(total, random));
      const auto owners = granule::partition_sort(MPI_COMM_WORLD, rows, {}, &Row::key);
      const Counts counts = counts_of(rows.size());
      REQUIRE(std::reduce(counts.begin(), counts.end()) == total);
      CHECK((rows == own_part(expected, counts)));

      // Each row's owner holds it, so no key is split.
      Counts owned(ranks());
      std::ptrdiff_t commonest = 0;
      for (const Row& row : expected) {
        ++owned[owners.owner(row.key)];
        commonest =
            std::max(commonest, std::ssize(std::ranges::equal_range(expected, row, by_key)));
      }
      CHECK(owned == counts);
      CHECK(std::abs(std::ssize(rows) - std::ptrdiff_t(total / ranks())) <=
            std::max(commonest, 1L));
      CHECK(owners.first_keys()[rank()] ==
            (rows.empty() ? std::nullopt : std::optional(rows[0].key)));
    }
  }
}

TEST_CASE("a key that no rank holds has an owner too") {
  std::vector<std::string> names{std::string(1, char('A' + 2 * rank()))};
  const auto owners = granule::partition_sort(MPI_COMM_WORLD, names, std::greater{});
  CHECK(owners.owner("~") == 0);
  CHECK(owners.owner("") == ranks() - 1);
  CHECK(owners.owner("B") == std::max(ranks() - 2, 0));
}

TEST_CASE("sort_by_key moves other arrays along with the keys") {
  Random random(41);
  const auto all = samples::rows(inputs::named("zipf"), 2500, random);
  for (const Counts& counts : layouts(all.size(), random)) {
    std::vector<samples::Key> keys;
    std::vector<float> origins;
    std::vector<bool> odd;
    std::vector<std::string> names;
    for (const Row& row : own_part(all, counts)) {
      keys.push_back(row.key);
      origins.push_back(static_cast<float>(row.origin));
      odd.push_back(row.origin % 2 == 1);
    }
    const auto matches = [&](auto less, const auto& carried) {
      const auto expected = own_part(stably_sorted(all, less), counts);
      return std::ranges::all_of(std::views::iota(0UL, keys.size()), [&](std::size_t i) {
        return keys[i] == expected[i].key && carried(i, expected[i].origin);
      });
    };

    granule::sort_by_key(MPI_COMM_WORLD, keys, origins, odd);
    CHECK(matches(by_key, [&](std::size_t i, samples::Key origin) {
      return origins[i] == static_cast<float>(origin) && odd[i] == (origin % 2 == 1);
    }));

    names.reserve(origins.size());
    for (const float origin : origins) names.push_back(std::to_string(static_cast<int>(origin)));
    granule::sort_by_key(MPI_COMM_WORLD, keys, std::greater{}, names);
    CHECK(matches(
        [](const Row& a, const Row& b) { return a.key > b.key; },
        [&](std::size_t i, samples::Key origin) { return names[i] == std::to_string(origin); }));
  }
}

TEST_CASE("sort_by_key takes columns of C arrays") {
  const auto key_at = [](int position) { return samples::Key(2 * ranks() - 1 - position); };
  samples::Key keys[2];
  double places[2][3]{};
  float stresses[2][2][2]{};
  for (const int i : {0, 1}) {
    keys[i] = key_at(2 * rank() + i);
    places[i][2] = stresses[i][1][0] = static_cast<float>(keys[i]);
  }
  granule::sort_by_key(MPI_COMM_WORLD, keys, places, std::span(stresses));
  for (const int i : {0, 1}) {
    const int key = 2 * rank() + i;
    CHECK((std::cmp_equal(keys[i], key) && places[i][2] == key && stresses[i][1][0] == float(key)));
  }
}

TEST_CASE("sort_by_key names an array of the wrong length on every rank, and loses nothing") {
  std::vector<samples::Key> keys(3);
  const std::vector<std::string> given(rank() == 0 ? 2 : 3, "kept");
  std::vector<std::string> names = given;
  CHECK_THROWS_WITH(granule::sort_by_key(MPI_COMM_WORLD, keys, std::greater{}, names),
                    "sort_by_key: array 1 has 2 elements, but there are 3 keys");
  CHECK(names == given);
}
