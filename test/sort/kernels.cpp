#include <hwy/targets.h>

#include <granule/core/error.hpp>
#include <granule/sort/local/local_sorter.hpp>
#include <granule/sort/local/rewriter.hpp>
#include <granule/sort/local/typed_order.hpp>

#include "samples.hpp"
#include "support/catch.hpp"

namespace {

using namespace granule::sorting;
using samples::Random;
using samples::Row;

/// Sizes on both sides of each change of method. The last one has to be partitioned.
constexpr std::size_t sizes[] = {0, 1, 2, 6, 7, 32, 33, 64, 65, 300, 4097, 133'000};

template <class T, class Compare, class Project = std::identity>
std::vector<T> sorted_locally(std::vector<T> elements, Compare compare, Project project = {}) {
  const Ordering<T, Compare, Project> less{compare, project};
  const OrderFor<Ordering<T, Compare, Project>> order(less);
  LocalSorter(order).sort({{reinterpret_cast<std::byte*>(elements.data()), elements.size()}});
  return elements;
}

template <class T, class Compare, class Project = std::identity>
void check_on_every_target(const std::vector<T>& input, auto reference, Compare compare,
                           Project project = {}) {
  std::vector<T> expected = input;
  std::stable_sort(expected.begin(), expected.end(), reference);
  const std::int64_t all = hwy::SupportedTargets();
  for (std::int64_t rest = all; rest != 0; rest &= rest - 1) {
    hwy::GetChosenTarget().Update(rest);
    INFO(input.size() << " elements on " << hwy::TargetName(rest & -rest));
    CHECK(samples::identical(sorted_locally(input, compare, project), expected));
  }
  hwy::GetChosenTarget().Update(all);
}

}  // namespace

TEST_CASE("words and tags sort every distribution on every vector target") {
  Random random(3);
  for (const auto& distribution : inputs::distributions) {
    INFO(distribution.name);
    for (const std::size_t size : sizes) {
      check_on_every_target(distribution.draw(random, 0, size, size), std::less{}, std::less{});
      check_on_every_target(samples::rows(distribution, size, random), samples::by_key, std::less{},
                            &Row::key);
    }
  }
}

TEMPLATE_TEST_CASE("numbers keep every bit on every vector target", "", std::int32_t, std::uint32_t,
                   std::int64_t, float, double) {
  Random random(4);
  for (const std::size_t size : sizes) {
    std::vector<TestType> input(size);
    for (auto& number : input) number = samples::awkward<TestType>(random);
    for (int pass = 0; pass < 2; ++pass) {
      check_on_every_target(input, samples::nan_last<false>, std::less{});
      check_on_every_target(input, samples::nan_last<true>, std::greater{});
      // Without zeros and NaNs, reals are rebuilt from their words.
      std::erase_if(input, [](TestType number) { return number == 0 || std::isnan(number); });
    }
  }
}

TEST_CASE("a comparator alone sorts every distribution stably") {
  Random random(5);
  for (const auto& distribution : inputs::distributions) {
    for (const std::size_t size : {0, 1, 2, 3, 5, 12, 100, 1023, 8192, 133'000}) {
      INFO(distribution.name << ", " << size);
      auto rows = samples::rows(distribution, size, random);
      const auto sorted = sorted_locally(rows, samples::by_key);
      std::ranges::stable_sort(rows, samples::by_key);
      CHECK((sorted == rows));
    }
  }
}

TEST_CASE("two runs merge stably in place, whatever their lengths and their overlap") {
  Random random(7);
  const Ordering<Row, std::less<>, decltype(&Row::key)> less{{}, &Row::key};
  const TypedWordOrder order(less);
  for (const auto& distribution : inputs::distributions) {
    for (const std::size_t size : {2, 4096, 8192, 30'001}) {
      auto rows = samples::rows(distribution, size, random);
      const auto middle = rows.begin() + static_cast<std::ptrdiff_t>(random() % (size + 1));
      std::stable_sort(rows.begin(), middle, less);
      std::stable_sort(middle, rows.end(), less);
      std::vector<Row> merged(size);
      std::merge(rows.begin(), middle, middle, rows.end(), merged.begin(), less);
      merge_in_place(order, {reinterpret_cast<std::byte*>(rows.data()), size},
                     middle - rows.begin());
      INFO(distribution.name << ", " << size);
      CHECK((rows == merged));
    }
  }
}

TEST_CASE("a comparator that answers at random loses no record") {
  Random random(6);
  auto rows = samples::rows(inputs::named("sorted"), 140'000, random);
  auto shuffled = sorted_locally(rows, [&](const Row&, const Row&) { return random() % 2 == 0; });
  std::ranges::sort(shuffled, samples::by_key);
  CHECK((shuffled == rows));
}

TEST_CASE("a comparator that puts a key before itself is an error, not a hang") {
  CHECK_THROWS_AS(sorted_locally(std::vector<int>(140'000), std::less_equal{}), granule::Error);
}
