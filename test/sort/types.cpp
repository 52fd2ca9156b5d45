#include "spread.hpp"

namespace {

using namespace spread;
using samples::awkward;

/// Checks a small input on every layout, and one whose largest block goes through buckets.
template <class Compare = std::ranges::less, class Project = std::identity>
void check_type(auto draw, auto reference, Compare compare = {}, Project project = {}) {
  Random random(20);
  using T = decltype(draw(random));
  const auto sort = [&](std::vector<T>& part) {
    granule::stable_sort(MPI_COMM_WORLD, part, compare, project);
  };
  const auto draw_all = [&](std::size_t total) {
    std::vector<T> all;
    while (all.size() < total) all.push_back(draw(random));
    return all;
  };
  auto all = draw_all(3000);
  for (const Counts& counts : layouts(all.size(), random)) {
    check_sort(all, stably_sorted(all, reference), counts, sort);
  }
  if (ranks() > 3) return;
  const std::size_t large = (1 << 20) / sizeof(T) + 1;
  all = draw_all(large + large / 2);
  Counts counts = evenly(large / 2);
  counts.back() += large;
  check_sort(all, stably_sorted(all, reference), counts, sort);
}

struct Wide {
  char key[10];
  std::array<std::uint8_t, 90> payload;

  bool operator==(const Wide&) const = default;
};

/// Keys that often agree in their first word.
Wide draw_wide(Random& random) {
  Wide wide{};
  for (const int i : {3, 8, 9}) wide.key[i] = static_cast<char>(i == 3 ? random() % 3 : random());
  wide.payload.fill(static_cast<std::uint8_t>(random()));
  return wide;
}

bool wide_less(const Wide& a, const Wide& b) {
  return std::lexicographical_compare(a.key, a.key + 10, b.key, b.key + 10);
}

struct Person {
  std::string name;
  std::vector<int> scores;
  float height = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive & name & scores & height; }
  bool operator==(const Person&) const = default;
};

Person draw_person(Random& random) {
  return {samples::text(random), std::vector(random() % 3, int(random())), float(random() % 50)};
}

}  // namespace

TEST_CASE("numbers, with their extremes, zeros and NaNs") {
  check_type(awkward<std::int16_t>, std::greater{}, std::greater{});
  check_type(awkward<double>, samples::nan_last<false>);
  check_type(awkward<float>, samples::nan_last<true>, std::greater{});
}

TEST_CASE("numbers that take few values, among them equal ones with different bits") {
  const auto few = [](Random& r) { return static_cast<double>(r() % 200) - 7; };
  check_type(few, samples::nan_last<false>);
  check_type([&](Random& r) { return r() % 9 == 0 ? -0.0 : few(r); }, samples::nan_last<false>);
  // A value too many, which is so rare that it comes late.
  check_type([](Random& r) { return double(r() % 50'000 == 0 ? 256 : r() % 256); },
             samples::nan_last<false>);
  check_type([](Random& r) { return std::int16_t(r() % 3 - 1); }, std::greater{}, std::greater{});
}

TEST_CASE("a tuple is sorted by its words, field by field") {
  using Key = std::tuple<std::int8_t, std::int64_t, std::uint32_t>;
  STATIC_REQUIRE(granule::sorting::is_record<Key>);
  STATIC_REQUIRE(granule::sorting::Ordering<Key, std::greater<>, std::identity>::by_words);
  const auto draw = [](Random& r) { return Key(awkward<std::int8_t>(r), r() % 300 - 150, r()); };
  check_type(draw, std::greater{}, std::greater{});
}

TEST_CASE("large records, by a byte array and by a comparator") {
  check_type(draw_wide, wide_less, {}, &Wide::key);
  check_type(draw_wide, wide_less, wide_less);
}

TEST_CASE("strings") {
  check_type(samples::text, std::less{});
  check_type(samples::text, std::greater{}, std::greater{});
}

TEST_CASE("many strings with a long shared prefix, and long ones") {
  Random random(22);
  std::vector<std::string> all(150'000);
  for (std::string& text : all) text = std::string(50, '/') + samples::text(random);
  for (int i = 0; i < 20; ++i) all[random() % all.size()].resize(250 + i * i, 'x');
  Counts counts = evenly(10'000);
  counts.back() += 140'000;
  check_sort(all, stably_sorted(all, std::less{}), counts,
             [](auto& part) { granule::sort(MPI_COMM_WORLD, part); });
}

TEST_CASE("strings that are all prefixes of one another") {
  Random random(21);
  std::vector<std::string> all(2000);
  for (std::string& text : all) text.assign(random() % 2000, 'a');
  check_sort(all, stably_sorted(all, std::less{}), evenly(all.size()),
             [](auto& part) { granule::sort(MPI_COMM_WORLD, part); });
}

TEST_CASE("serializable types, by a member and by a comparator") {
  check_type(
      draw_person, [](const Person& a, const Person& b) { return a.height < b.height; }, {},
      &Person::height);
  const auto by_scores = [](const Person& a, const Person& b) { return a.scores < b.scores; };
  check_type(draw_person, by_scores, by_scores);
}
