#include <list>

#include "support/world.hpp"

using granule::collectively;
using granule::Group;
using test::numbers;

namespace {

int next(const Group& group) { return (group.rank() + 1) % group.size(); }
int previous(const Group& group) { return (group.rank() + group.size() - 1) % group.size(); }

}  // namespace

TEST_CASE("a ring of sends ends, at every size around the envelope's") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    for (int count : {0, 1, 1000, 8191, 8192, 16'124, 16'125, 16'126, 300'000}) {
      group.send(next(group), numbers(group.rank(), count));
      CHECK(group.receive<std::vector<int>>(previous(group)) == numbers(previous(group), count));
      group.send_copy(next(group), numbers(group.rank(), count));
      CHECK(group.receive<std::vector<int>>(previous(group)) == numbers(previous(group), count));
    }
  });
}

TEST_CASE("messages keep their order, however many wait") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    auto count_of = [](int index) { return index % 50 == 0 ? 20'000 : 3; };
    for (int index = 0; index < 200; ++index)
      group.send(next(group), numbers(index, count_of(index)));
    group.barrier();
    for (int index = 0; index < 200; ++index) {
      CHECK(group.receive<std::vector<int>>(previous(group)) == numbers(index, count_of(index)));
    }
  });
}

TEST_CASE("a message may have a large body, and more large arrays than travel apart") {
  if (test::ranks() > 2) return;
  std::pair<std::list<std::string>, std::vector<std::vector<int>>> value;
  value.first.assign(20'000, "granule");
  for (int index = 0; index < 2100; ++index) value.second.push_back(numbers(index, 8192));
  collectively(MPI_COMM_WORLD, [&](Group& group) {
    bool same = group.exchange(next(group), value) == value;
    CHECK(same);
  });
}

TEST_CASE("a shift may receive into what it sends") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    auto values = numbers(group.rank());
    group.shift(next(group), values, previous(group), values);
    CHECK(values == numbers(previous(group)));
    group.shift(previous(group), std::span(values), next(group), std::span(values));
    CHECK(values == numbers(group.rank()));
  });
}

TEST_CASE("nobody skips a side of a shift") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    int below = -7;
    int to = group.rank() + 1 < group.size() ? group.rank() + 1 : granule::nobody;
    group.shift(to, group.rank(), group.rank() > 0 ? group.rank() - 1 : granule::nobody, below);
    CHECK(below == (group.rank() > 0 ? group.rank() - 1 : -7));
  });
}

TEST_CASE("a subgroup numbers its ranks from zero") {
  collectively(MPI_COMM_WORLD, [](Group& group) {
    int first = group.rank() % 2;
    Group alike = group.subgroup(first, (group.size() - first + 1) / 2, 2);
    CHECK(alike.rank() == group.rank() / 2);
    auto members = alike.all_gather(group.rank());
    for (int index = 0; index < alike.size(); ++index)
      CHECK(members.at(index) == first + 2 * index);
  });
}
