#include "spread.hpp"

namespace {

using namespace spread;
using samples::by_key;
using samples::Row;

void sort_rows(std::vector<Row>& rows) {
  granule::stable_sort(MPI_COMM_WORLD, rows, {}, &Row::key);
}
void compare_rows(std::vector<Row>& rows) { granule::stable_sort(MPI_COMM_WORLD, rows, by_key); }

/// A simulated message takes long.
std::span<const inputs::Distribution> affordable_distributions() {
  return std::span(inputs::distributions)
      .first(granule::platform::simulated() ? 4 : inputs::distributions.size());
}

}  // namespace

TEST_CASE("every rank keeps its count, and equal keys their order") {
  Random random(10);
  for (const auto& distribution : affordable_distributions()) {
    INFO(distribution.name);
    for (const std::size_t total : {0, 1, 3, 200, 6000}) {
      const auto all = samples::rows(distribution, total, random);
      const auto expected = stably_sorted(all, by_key);
      for (const Counts& counts : layouts(total, random)) {
        check_sort(all, expected, counts, total == 200 ? compare_rows : sort_rows);
      }
    }
  }
}

TEST_CASE("so they do in several levels") {
  Random random(11);
  for (const auto& distribution : affordable_distributions()) {
    for (const int fan_out : {2, 3}) {
      INFO(distribution.name << ", " << fan_out << " parts in a level");
      const auto all = samples::rows(distribution, random() % (fan_out == 2 ? 20 : 3000), random);
      for (const Counts& counts : layouts(all.size(), random)) {
        const bool loose = random() % 2 == 0;
        check_sort(all, stably_sorted(all, by_key), counts, [&](auto& rows) {
          sort_in_levels(rows, {fan_out, loose}, std::ranges::less{}, &Row::key);
        });
      }
    }
  }
}

TEST_CASE("so they do in blocks large enough for buckets", "[real]") {
  Random random(12);
  for (const auto& distribution : inputs::distributions) {
    INFO(distribution.name);
    const auto all = samples::rows(distribution, 140'000, random);
    const auto expected = stably_sorted(all, by_key);
    Counts counts = unevenly(all.size() / 2, random);
    counts[random() % ranks()] += all.size() / 2;
    check_sort(all, expected, counts, sort_rows);
    check_sort(all, expected, counts, compare_rows);
  }
}

TEST_CASE("so they do in exchanges of several rounds", "[real]") {
  Random random(15);
  for (const char* name : {"zipf", "nearly_sorted", "falling_steps"}) {
    INFO(name);
    const auto all = samples::rows(inputs::named(name), 130'000UL * ranks(), random);
    const auto expected = stably_sorted(all, by_key);
    check_sort(all, expected, evenly(all.size()), sort_rows);
    check_sort(all, expected, unevenly(all.size(), random), sort_rows);
    check_sort(all, expected, evenly(all.size()),
               [](auto& rows) { sort_in_levels(rows, {2}, std::ranges::less{}, &Row::key); });
  }
}

TEST_CASE("a sort takes an agent, and is a kernel for run") {
  Random random(13);
  const auto all = samples::rows(inputs::named("zipf"), 5000, random);
  const auto expected = stably_sorted(all, by_key);
  granule::Meter meter(MPI_COMM_WORLD);
  check_sort(all, expected, evenly(all.size()),
             [&](auto& rows) { granule::sort(meter.agent(), std::span(rows), {}, &Row::key); });
  const granule::Report metered = meter.report();
  CHECK((metered.interaction_time > 0) == (ranks() > 1));

  const auto [sorted, report] =
      granule::run(MPI_COMM_WORLD, all, granule::SampleSort{std::ranges::less{}, &Row::key},
                   {.dedicated_host = ranks() > 1});
  if (rank() == 0) CHECK((sorted == expected));
}

TEST_CASE("two halves of the ranks sort side by side") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank() % 2, -rank(), &half);
  int place = 0;
  int size = 0;
  MPI_Comm_rank(half, &place);
  MPI_Comm_size(half, &size);
  std::vector<Row> rows{{samples::Key(size - 1 - place), samples::Key(rank() % 2)}};
  granule::sort(half, rows, {}, &Row::key);
  CHECK((rows[0] == Row{samples::Key(place), samples::Key(rank() % 2)}));
  MPI_Comm_free(&half);
}

TEST_CASE("a comparator that throws on one rank, at any moment, throws on all") {
  Random random(14);
  for (const std::size_t total : {300 * ranks(), 70'000 + 9000 * ranks()}) {
    if (total > 70'000 && granule::platform::simulated()) continue;
    const auto all = samples::rows(inputs::named("uniform"), total, random);
    Counts counts = evenly(total > 70'000 ? total - 70'000 : total);
    counts[0] += total - std::reduce(counts.begin(), counts.end());
    const int thrower = ranks() / 2;
    long calls = 0;
    long limit = -1;
    const auto sort = [&] {
      auto rows = own_part(all, counts);
      calls = 0;
      granule::sort(MPI_COMM_WORLD, rows, [&](const Row& a, const Row& b) {
        if (rank() == thrower && calls++ == limit) throw std::domain_error("incomparable");
        return a.key < b.key;
      });
    };
    sort();
    const long all_calls = calls;
    for (const long moment : {0L, all_calls / 3, all_calls * 2 / 3, all_calls - 1}) {
      limit = moment;
      if (rank() == thrower) {
        CHECK_THROWS_AS(sort(), std::domain_error);
      } else {
        CHECK_THROWS_MATCHES(sort(), granule::RemoteError,
                             Catch::Matchers::Message("incomparable"));
      }
    }
    check_sort(all, stably_sorted(all, by_key), counts, sort_rows);
  }
}

TEST_CASE("ranks that disagree on the type or the direction get an error") {
  if (ranks() == 1) return;
  std::vector<Row> rows(5);
  std::vector<double> numbers(5);
  const auto sort_numbers = [&] { granule::sort(MPI_COMM_WORLD, numbers); };
  CHECK_THROWS_WITH(rank() == 0 ? sort_rows(rows) : sort_numbers(),
                    test::contains("but rank 1 of type double"));
  CHECK_THROWS_WITH(
      rank() == 0 ? granule::sort(MPI_COMM_WORLD, numbers, std::greater{}) : sort_numbers(),
      test::contains("ranks 0 and 1 have different comparators"));
}

TEST_CASE("more than 2^31 elements and 2 GiB on a rank", "[.long][real]") {
  // Every key has the same count, and the first rank holds nearly all, the greatest first.
  constexpr std::size_t each = (std::size_t{1} << 23) + 4096;
  Counts counts(ranks(), 256);
  counts[0] = 256 * (each - ranks() + 1);
  std::vector<std::uint8_t> keys(counts[rank()]);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<std::uint8_t>(255 - i * 7);
  granule::sort(MPI_COMM_WORLD, keys);
  const std::size_t first = std::reduce(counts.begin(), counts.begin() + rank());
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) wrong += keys[i] != (first + i) / each;
  CHECK(wrong == 0);
}

TEST_CASE("more than 2 GiB cross between two ranks", "[.long][real]") {
  if (ranks() != 2) return;
  constexpr std::size_t count = (std::size_t{1} << 28) + 4096;
  std::vector<std::uint64_t> keys(count);
  for (std::size_t i = 0; i < count; ++i) keys[i] = (1 - rank()) * count + (i ^ 0xabc);
  granule::sort(MPI_COMM_WORLD, keys);
  CHECK(std::ranges::equal(keys, std::views::iota(rank() * count, (rank() + 1) * count)));
}
