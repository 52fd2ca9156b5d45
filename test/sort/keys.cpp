#include <granule/sort/local/ordering.hpp>

#include "samples.hpp"
#include "support/catch.hpp"

namespace {

using granule::sorting::natural_less;
using samples::awkward;
using samples::Random;

/// Checks that the keys' words order them as `operator<` does, in both directions.
void check_words(auto draw) {
  Random random(1);
  using Key = decltype(draw(random));
  STATIC_REQUIRE(granule::sorting::FixedKey<Key>);
  const auto words = []<bool Descending>(const Key& key) {
    std::array<std::uint64_t, granule::sorting::word_count<Key>> all{};
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = granule::sorting::word_of<Descending>(key, i);
    return all;
  };
  int wrong = 0;
  for (int i = 0; i < 3000; ++i) {
    const Key a = draw(random);
    const Key b = draw(random);
    wrong += (words.template operator()<false>(a) < words.template operator()<false>(b)) != (a < b);
    wrong += (words.template operator()<true>(a) < words.template operator()<true>(b)) != (b < a);
  }
  CHECK(wrong == 0);
}

template <class T, std::size_t Count>
std::array<T, Count> similar_array(Random& random) {
  std::array<T, Count> items{};
  items[random() % Count] = static_cast<T>(random());
  items[random() % Count] = static_cast<T>(random());
  return items;
}

enum class Colour : std::int8_t { red = -1, green, blue };
enum class Backwards { one, two };
[[maybe_unused]] bool operator<(Backwards a, Backwards b) { return int(a) > int(b); }

}  // namespace

TEST_CASE("integers of every width become words in the same order") {
  check_words(awkward<bool>);
  check_words(awkward<char>);
  check_words(awkward<std::uint8_t>);
  check_words(awkward<std::int16_t>);
  check_words(awkward<std::uint32_t>);
  check_words(awkward<std::int64_t>);
  check_words(awkward<__int128_t>);
  check_words(awkward<__uint128_t>);
}

TEST_CASE("so do enumerations, times, pairs, tuples and arrays") {
  check_words([](Random& r) { return Colour(int(r() % 3) - 1); });
  check_words([](Random& r) {
    return std::chrono::sys_seconds(std::chrono::seconds(awkward<std::int64_t>(r)));
  });
  check_words([](Random& r) { return std::pair(awkward<int>(r), awkward<std::int8_t>(r)); });
  check_words([](Random& r) {
    return std::tuple(r() % 2 == 0, awkward<std::int64_t>(r), float(int(r() % 3) - 1) * 0.0F,
                      similar_array<std::byte, 9>(r), awkward<short>(r));
  });
  check_words(similar_array<char, 19>);
  check_words(similar_array<unsigned char, 3>);
  check_words(similar_array<unsigned char, 10>);
  check_words(similar_array<int, 3>);
}

TEST_CASE("an enumeration with its own order is left to it") {
  STATIC_REQUIRE(!granule::sorting::FixedKey<Backwards>);
}

TEMPLATE_TEST_CASE("zeros tie and NaNs go last", "", float, double, long double) {
  Random random(2);
  int wrong = 0;
  for (int i = 0; i < 5000; ++i) {
    const auto a = awkward<TestType>(random);
    const auto b = awkward<TestType>(random);
    wrong += natural_less<false>(a, b) != samples::nan_last<false>(a, b);
    wrong += natural_less<true>(a, b) != samples::nan_last<true>(a, b);
    using Named = std::pair<std::string, TestType>;
    wrong += natural_less<false>(Named("x", a), Named("x", b)) != samples::nan_last<false>(a, b);
    using Placed = std::pair<std::string, std::array<TestType, 2>>;
    wrong += natural_less<true>(Placed("x", {1, a}), Placed("x", {1, b})) !=
             samples::nan_last<true>(a, b);
  }
  CHECK(wrong == 0);
}

TEST_CASE("a comparator and a projection may take references that are not const") {
  using Row = std::pair<int, int>;
  auto greater = [](int& a, int& b) { return a > b; };
  auto second = [](Row& row) -> int& { return row.second; };
  const granule::sorting::Ordering<Row, decltype(greater), decltype(second)> less{greater, second};
  CHECK(less({2, 9}, {3, 8}));
  CHECK_FALSE(less({3, 8}, {2, 9}));
}
