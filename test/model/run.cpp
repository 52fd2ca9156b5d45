#include <deque>

#include "model/kernels.hpp"

using granule::Agent;
using test::numbers;
using test::on_host;

namespace {

struct Note {
  std::string text;
  std::vector<int> marks;
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & text & marks;
  }
  bool operator==(const Note&) const = default;
};

constexpr auto unchanged = [](Agent& /*agent*/, auto block) { return block; };

}  // namespace

TEST_CASE("blocks are consecutive, even, and cut at whole units") {
  auto options = test::either_host();
  for (int unit : {1, 5}) {
    for (int count : {0, 1, 2, 10, 101, 300'000}) {
      options.unit = unit;
      auto kernel = [&](Agent& agent, std::vector<int> block) {
        CHECK(agent.count() == test::agents(options));
        auto sizes = agent.all_gather(block.size());
        CHECK(std::ranges::is_sorted(sizes, std::greater{}));
        CHECK(sizes.front() - sizes.back() < std::size_t{2} * unit);
        CHECK(agent.offset() == std::reduce(sizes.begin(), sizes.begin() + agent.index()));
        if (!block.empty()) CHECK(agent.offset() % unit == 0);
        bool is_last = agent.offset() + block.size() == static_cast<std::size_t>(count);
        CHECK(agent.next() == (is_last ? granule::nobody : agent.index() + 1));
        CHECK(agent.previous() == (block.empty() ? granule::nobody : agent.index() - 1));
        for (int& number : block) number += 1'000'003;
        return block;
      };
      const auto input = on_host(numbers(0, count));
      CHECK(granule::run(MPI_COMM_WORLD, input, kernel, options).result ==
            on_host(numbers(1, count)));
    }
  }
}

TEST_CASE("objects of every size come back in order") {
  auto options = test::either_host();
  std::vector<Note> notes;
  for (int index = 0; index < 30'000 && test::rank() == 0; ++index) {
    notes.push_back(
        {std::to_string(index), numbers(index, index % 7001 == 0 ? 50'000 : index % 9)});
  }
  bool copied = granule::run(MPI_COMM_WORLD, notes, unchanged, options).result == notes;
  bool moved = granule::run(MPI_COMM_WORLD, std::vector(notes), unchanged, options).result == notes;
  CHECK(copied);
  CHECK(moved);
}

TEST_CASE("results may have another type and length") {
  auto options = test::either_host();
  auto name_evens = [](Agent& /*agent*/, std::span<const int> block) {
    std::vector<std::string> names;
    for (int number : block) {
      if (number % 2 == 0) names.push_back(std::to_string(number));
    }
    return names;
  };
  std::deque input{1, 2, 3, 4, 6};
  CHECK(granule::run(MPI_COMM_WORLD, input, name_evens, options).result ==
        on_host<std::vector<std::string>>({"2", "4", "6"}));

  auto index = [](Agent& agent, std::vector<int>& /*block*/) { return agent.index(); };
  CHECK(granule::run(MPI_COMM_WORLD, input, index, options).result ==
        on_host(numbers(0, test::agents(options))));
}

TEST_CASE("items may be bits, move-only or shared") {
  std::vector<bool> bits(100'000);
  bits[99'998] = true;
  CHECK(granule::run(MPI_COMM_WORLD, bits, unchanged).result == on_host(bits));

  std::vector<std::unique_ptr<int>> boxes;
  for (int number : numbers(0, 50)) boxes.push_back(std::make_unique<int>(number));
  boxes = granule::run(MPI_COMM_WORLD, std::move(boxes), unchanged).result;
  if (test::rank() == 0) CHECK(*boxes.at(49) == 49);

  std::vector shared(3000, std::make_shared<Note>());
  granule::run(MPI_COMM_WORLD, shared, [](Agent& /*agent*/, const decltype(shared)& block) {
    CHECK(block.front() == block.back());
  });
}

TEST_CASE("the caller may cut and join") {
  auto options = test::either_host();
  auto cut = [](std::string_view text, int agents) {
    std::vector<std::string_view> pieces(agents);
    pieces.back() = text.substr(2);
    return pieces;
  };
  auto length = [](Agent& /*agent*/, const std::string& piece) { return piece.size(); };
  auto sum = [](const std::vector<std::size_t>& sizes) {
    return std::reduce(sizes.begin(), sizes.end());
  };
  auto [total, report] =
      granule::run(MPI_COMM_WORLD, on_host<std::string>("granule"), cut, length, sum, options);
  CHECK(total == on_host<std::size_t>(5));
  CHECK(report.agents == test::agents(options));

  auto cut_too_many = [&](std::string_view text, int agents) { return cut(text, agents + 1); };
  CHECK_THROWS_WITH(granule::run(MPI_COMM_WORLD, "granule", cut_too_many, length, sum, options),
                    test::contains("pieces for"));
}

TEST_CASE("broadcast shares the host's parameters") {
  Note note = on_host(Note{"host", numbers(3)});
  granule::broadcast(MPI_COMM_WORLD, note);
  CHECK((note == Note{"host", numbers(3)}));
  const int own = test::rank();
  CHECK(granule::broadcast(MPI_COMM_WORLD, own, test::ranks() - 1) == test::ranks() - 1);
}

TEST_CASE("a cut may make its pieces on demand") {
  auto cut = [](int /*input*/, int agents) {
    return std::views::iota(0, agents) |
           std::views::transform([](int agent) { return test::numbers(agent); });
  };
  auto kernel = [](granule::Agent& agent, const std::vector<int>& piece) {
    return piece == test::numbers(agent.index());
  };
  auto join = [](const std::vector<bool>& intact) { return std::ranges::count(intact, true); };
  auto outcome = granule::run(MPI_COMM_WORLD, 0, cut, kernel, join);
  CHECK(outcome.result == test::on_host(test::ranks()));
}
