#include <complex>

#include "support/world.hpp"

using granule::collectively;
using granule::Group;
using test::numbers;

namespace {

std::string name_of(int rank) { return std::to_string(rank) + ";"; }

std::string names_below(int rank) {
  std::string names;
  for (int lower = 0; lower < rank; ++lower) names += name_of(lower);
  return names;
}

}  // namespace

TEST_CASE("a broadcast reaches all, from any root") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    for (int root : {0, group.size() / 2, group.size() - 1}) {
      auto values = numbers(group.rank(), 20'000 + group.rank());
      group.broadcast(values, root);
      CHECK(values == numbers(root, 20'000 + root));
    }
  });
}

TEST_CASE("reductions and scans keep rank order") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    CHECK(group.all_reduce(name_of(group.rank()), std::plus{}) == names_below(group.size()));
    CHECK(group.exclusive_scan(name_of(group.rank()), "^", std::plus{}) ==
          "^" + names_below(group.rank()));
  });
}

TEST_CASE("all_reduce works element by element on ranges of numbers") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    int size = group.size();
    int sum = size * (size - 1) / 2;
    std::array<int, 2> pair{1, group.rank()};
    CHECK(group.all_reduce(pair, std::plus{}) == std::array{size, sum});
    CHECK(group.all_reduce(std::span(pair), std::ranges::max) == std::vector{1, size - 1});
    CHECK(group.all_reduce(std::vector{pair, pair}, std::plus{}).at(1) == std::array{size, sum});
    CHECK(group.all_reduce(std::vector{std::complex(0.0, 1.0)}, std::plus{}).at(0).imag() == size);
    CHECK(group.all_reduce(std::vector{true, group.rank() > 0}, std::logical_and{}) ==
          std::vector{true, false});
  });
}

TEST_CASE("all_reduce gives every rank the same bits, every time") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    double own = std::pow(-3.7, group.rank() * 5 % 23);
    double first = group.all_reduce(own, std::plus{});
    for (double other : group.all_gather(group.all_reduce(own, std::plus{}))) CHECK(other == first);
  });
}

TEST_CASE("gather and all_to_all put each rank's value in its place") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    auto names = group.gather(name_of(group.rank()));
    CHECK(std::ssize(names) == (group.rank() == 0 ? group.size() : 0));
    for (int rank = 0; rank < std::ssize(names); ++rank) CHECK(names[rank] == name_of(rank));

    auto parcel = [](int from, int to) { return numbers(from * 32 + to, (from + to) % 3 * 6000); };
    std::vector<std::vector<int>> parcels(group.size());
    for (int to = 0; to < group.size(); ++to) parcels[to] = parcel(group.rank(), to);
    parcels = group.all_to_all(parcels);
    for (int from = 0; from < group.size(); ++from) {
      CHECK(parcels.at(from) == parcel(from, group.rank()));
    }
  });
}

TEST_CASE("an array is reduced to the same bits as its elements, however it is split") {
  granule::collectively(MPI_COMM_WORLD, [](granule::Group& group) {
    auto skewed = [](double lower, double upper) { return lower / 3 + upper; };
    auto start = [&](std::size_t index) {
      return 1.0 / static_cast<double>(group.rank() + index % 5 + 1);
    };
    std::array<double, 5> expected{};
    for (std::size_t index = 0; index < expected.size(); ++index) {
      expected[index] = group.all_reduce(start(index), skewed);
    }
    for (std::size_t count : {0, 1, 4095, 4096, 8191, 8193, 33'333}) {
      std::vector<double> values(count);
      for (std::size_t index = 0; index < count; ++index) values[index] = start(index);
      values = group.all_reduce(std::move(values), skewed);
      std::size_t right = 0;
      while (right < values.size() && values[right] == expected[right % 5]) ++right;
      CHECK(right == count);
    }
  });
}
