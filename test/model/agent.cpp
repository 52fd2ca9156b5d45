#include "model/kernels.hpp"

using granule::Agent;
using test::after;
using test::before;
using test::numbers;
using test::on_agents;

TEST_CASE("agents send, exchange and shift in a ring") {
  on_agents(
      [](Agent& agent) {
        agent.send(after(agent), numbers(agent.index()));
        CHECK(agent.receive<std::vector<int>>(before(agent)) == numbers(before(agent)));

        int mirror = agent.count() - 1 - agent.index();
        CHECK(agent.exchange(mirror, numbers(agent.index())) == numbers(mirror));

        std::array<int, 3> cells{-1, agent.index(), -1};
        agent.shift(after(agent), std::span(cells).subspan(1, 1), before(agent),
                    std::span(cells).first(1));
        agent.shift(before(agent), cells[1], after(agent), cells[2]);
        CHECK(cells == std::array{before(agent), agent.index(), after(agent)});
      },
      test::either_host());
}

TEST_CASE("a shift may receive into the variables that it sends") {
  on_agents([](Agent& agent) {
    auto density = numbers(agent.index());
    auto energy = numbers(agent.index() + 1);
    agent.shift(after(agent), std::tie(density, energy), before(agent), std::tie(density, energy));
    CHECK(density == numbers(before(agent)));
    CHECK(energy == numbers(before(agent) + 1));
  });
}

TEST_CASE("shifts under way keep their order, and their values as they were") {
  on_agents(
      [](Agent& agent) {
        auto own = numbers(agent.index());
        std::vector<int> from_before;
        std::vector<int> from_after(2);
        auto up = agent.start_shift(after(agent), own, before(agent), from_before);
        {
          auto down = agent.start_shift(before(agent), std::span(own).first(2), after(agent),
                                        std::span(from_after));
          std::ranges::fill(own, 0);
          agent.send(after(agent), 'x');
          CHECK(agent.receive<char>(before(agent)) == 'x');
        }
        CHECK(from_after == numbers(after(agent), 2));
        up = agent.start_shift(granule::nobody, 0, granule::nobody, own);
        CHECK(from_before == numbers(before(agent)));
      },
      test::either_host());
}

TEST_CASE("the collectives leave out a dedicated host") {
  on_agents(
      [](Agent& agent) {
        int last = agent.count() - 1;
        agent.barrier();
        CHECK(agent.broadcast(agent.index(), last) == last);
        CHECK(agent.all_reduce(1, std::plus{}) == agent.count());
        CHECK(agent.exclusive_scan(2, 0, std::plus{}) == 2 * agent.index());
        CHECK(agent.all_to_all(std::vector(agent.count(), agent.index())) ==
              numbers(0, agent.count()));

        auto timer = agent.interaction();
        int count = 1;
        MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, agent.comm());
        CHECK(count == agent.count());
        CHECK(granule::rank_in(agent.comm()) == agent.index());
      },
      test::either_host());
}

TEST_CASE("a C array is reduced element by element, and comes back as a std::array") {
  on_agents([](Agent& agent) {
    const int counts[2][2] = {{1, 2}, {0, agent.index() == 0 ? 7 : 0}};
    std::array<std::array<int, 2>, 2> sums{{{agent.count(), 2 * agent.count()}, {0, 7}}};
    CHECK(agent.all_reduce(counts, std::plus{}) == sums);
    CHECK(agent.all_gather(counts[1]).front() == std::array{0, 7});
  });
}

TEST_CASE("a kernel may call Granule on its communicator, with a message of its own under way") {
  on_agents(
      [](Agent& agent) {
        agent.send(after(agent), 1);
        auto report = on_agents(
            [](Agent& inner) {
              inner.send(after(inner), 2);
              CHECK(inner.receive<int>(before(inner)) == 2);
            },
            {}, agent.comm());
        CHECK(report.ranks == agent.count());
        CHECK(granule::broadcast(agent.comm(), agent.index()) == 0);
        CHECK(agent.receive<int>(before(agent)) == 1);
      },
      test::either_host());
}
