#include <granule/core/post/mailbox.hpp>

#include "spread.hpp"

namespace {

using namespace spread;
using samples::Row;

constexpr auto sort_by_neighbours = [](auto& part) {
  granule::odd_even_sort(MPI_COMM_WORLD, part);
};

/// Steps through every list of counts up to `most`. Returns false after the last.
bool next_counts(Counts& counts, std::size_t most) {
  for (std::size_t& count : counts) {
    if (++count <= most) return true;
    count = 0;
  }
  return false;
}

/// The bytes that this rank sends in a call of `sort(agent)`.
std::uint64_t bytes_sent(const auto& sort) {
  granule::Meter meter(MPI_COMM_WORLD);
  const auto& ledger = meter.agent().group().mailbox().ledger();
  const std::uint64_t before = ledger.volume.bytes_sent;
  sort(meter.agent());
  return ledger.volume.bytes_sent - before;
}

}  // namespace

TEST_CASE("odd-even sort is right for every small layout of zeros and ones", "[real]") {
  // A block is sorted before any round, so only its number of zeros matters.
  const std::size_t most = ranks() <= 3 ? 3 : ranks() == 4 ? 2 : 1;
  int wrong = 0;
  granule::Meter meter(MPI_COMM_WORLD);
  Counts counts(ranks());
  do {
    Counts zeros(ranks());
    do {
      if (!std::ranges::equal(zeros, counts, std::less_equal{})) continue;
      std::vector<int> expected(std::reduce(counts.begin(), counts.end()), 1);
      std::fill_n(expected.begin(), std::reduce(zeros.begin(), zeros.end()), 0);
      std::vector<int> part(counts[rank()], 1);
      std::fill_n(part.rbegin(), zeros[rank()], 0);
      const auto published = granule::OddEvenSort{.as_published = true}(meter.agent(), part);
      granule::odd_even_sort(meter.agent(), part);
      wrong += part != own_part(expected, counts) || published != part;
    } while (next_counts(zeros, most));
  } while (next_counts(counts, most));
  CHECK(wrong == 0);
}

TEST_CASE("odd-even sort turns round reversed input of the paper's sizes") {
  for (int total = 5000; total <= 50'000; total += 5000) {
    std::vector<int> expected(total);
    std::iota(expected.begin(), expected.end(), 0);
    const std::vector<int> all(expected.rbegin(), expected.rend());
    check_sort(all, expected, evenly(total), sort_by_neighbours);
    for (const bool as_published : {false, true}) {
      const auto [sorted, report] =
          granule::run(MPI_COMM_WORLD, all, granule::OddEvenSort{.as_published = as_published},
                       {.dedicated_host = ranks() > 1});
      if (rank() == 0) CHECK((sorted == expected));
    }
  }
}

TEST_CASE("odd-even sort takes any element, comparator and projection") {
  Random random(30);
  const auto rows = samples::rows(inputs::named("zipf"), 2000, random);
  std::vector<std::string> texts(700);
  for (std::string& text : texts) text = samples::text(random);
  const auto falling = stably_sorted(texts, std::greater{});

  for (const Counts& counts : layouts(rows.size(), random)) {
    check_sort(rows, stably_sorted(rows, samples::by_key), counts,
               [](auto& part) { granule::odd_even_sort(MPI_COMM_WORLD, part, {}, &Row::key); });
  }
  for (const Counts& counts : layouts(texts.size(), random)) {
    check_sort(texts, falling, counts,
               [](auto& part) { granule::odd_even_sort(MPI_COMM_WORLD, part, std::greater{}); });
  }
  const auto [sorted, report] = granule::run(
      MPI_COMM_WORLD, texts, granule::OddEvenSort{.as_published = true, .compare = std::greater{}});
  if (rank() == 0) CHECK((sorted == falling));
}

TEST_CASE("the tuned form sends only the overlap, and the published one whole blocks") {
  if (ranks() == 1) return;
  constexpr int count = 20'000;
  std::vector<int> block(count);
  std::iota(block.begin(), block.end(), rank() * (count - 10));
  const auto sent_by = [&](bool as_published) {
    return bytes_sent(
        [&](granule::Agent& agent) { granule::OddEvenSort{as_published}(agent, block); });
  };
  CHECK(sent_by(false) < count * sizeof(int) / 10);
  CHECK(sent_by(true) >= count * sizeof(int) * (ranks() / 2));
}

TEST_CASE("rounds stop early once two of them move nothing") {
  granule::collectively(MPI_COMM_WORLD, [](granule::Group& group) {
    int merges = 0;
    granule::sorting::odd_even_rounds(group, true, [&](int) { return ++merges < 0; });
    CHECK(merges <= 2);
  });
}
