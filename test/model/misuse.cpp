// Mistakes that would hang an MPI program or give it garbage.

#include "model/kernels.hpp"

using granule::Agent;
using test::after;
using test::before;
using test::numbers;

namespace {

void expect_error(const std::string& part, const std::function<void(Agent&)>& kernel,
                  const granule::RunOptions& options = {}, MPI_Comm comm = MPI_COMM_WORLD) {
  try {
    test::on_agents(kernel, options, comm);
    FAIL("nothing was thrown");
  } catch (const granule::Error& error) {
    CHECK_THAT(error.what(), test::contains(part));
  }
  test::on_agents([](Agent& agent) { CHECK(agent.all_reduce(1, std::plus{}) == agent.count()); });
}

void nothing(Agent& /*agent*/) {}

}  // namespace

TEST_CASE("a receive of the wrong type or length is an error") {
  expect_error("expected std::vector<float> from rank", [](Agent& agent) {
    agent.send(after(agent), numbers(0));
    agent.receive<std::vector<float>>(before(agent));
  });
  expect_error("40000 elements were sent, to be received into 2", [](Agent& agent) {
    std::array<int, 2> halo{};
    agent.shift(after(agent), numbers(0), before(agent), std::span(halo));
  });
}

TEST_CASE("a message that is never received is an error") {
  auto options = test::either_host();
  for (int count : {0, 40'000}) {
    auto kernel = [&](Agent& agent) {
      if (agent.index() == 0) agent.send(before(agent), numbers(0, count));
    };
    expect_error("(std::vector<int>) that rank", kernel, options);
  }
  granule::Meter meter(MPI_COMM_WORLD);
  meter.agent().send(0, 1);
  CHECK_THROWS_WITH(meter.report(), test::contains("never received"));
}

TEST_CASE("bad arguments are errors") {
  expect_error("there is no agent", [](Agent& agent) { agent.send(agent.count(), 1); });
  expect_error("there is no agent -1", [](Agent& agent) { agent.receive<int>(granule::nobody); });
  expect_error("one for each rank", [](Agent& agent) { agent.all_to_all(std::vector<int>()); });
  expect_error("unit is 0", nothing, {.unit = 0});
  expect_error("serial_time is -1", nothing, {.serial_time = -1});
  expect_error("MPI_COMM_NULL", nothing, {}, MPI_COMM_NULL);
  if (test::ranks() == 1) expect_error("at least 2 ranks", nothing, {.dedicated_host = true});
}

TEST_CASE("collectives that do not match are errors") {
  if (test::ranks() == 1) return;
  expect_error("ranges of one length", [](Agent& agent) {
    agent.all_reduce(numbers(0, agent.index() == 0 ? 1 : 2), std::plus{});
  });
  expect_error("called barrier", [](Agent& agent) {
    agent.index() == 0 ? agent.barrier() : void(agent.all_reduce(true, std::logical_or{}));
  });
  expect_error("a collective call that rank", [](Agent& agent) {
    if (agent.index() == 0) agent.broadcast(1);
  });
}

TEST_CASE("waiting for an agent that has returned is an error", "[real]") {
  auto options = test::either_host();
  if (test::agents(options) == 1) return;
  for (int gone : {0, test::agents(options) - 1}) {
    auto receive = [&](Agent& agent) {
      if (agent.index() != gone) agent.receive<int>(gone);
    };
    expect_error("which has already returned", receive, options);
    auto barrier = [&](Agent& agent) {
      if (agent.index() != gone) agent.barrier();
    };
    expect_error("in a collective call", barrier, options);
  }
}

TEST_CASE("agents that wait for each other are told so", "[real]") {
  expect_error("deadlock: rank 0 waits for",
               [](Agent& agent) { agent.receive<int>(after(agent)); });
}

TEST_CASE("a long wait for an agent that computes is no deadlock", "[real]") {
  test::on_agents([](Agent& agent) {
    if (agent.index() == 0) granule::platform::sleep_for(0.25);
    if (agent.previous() != granule::nobody) agent.receive<int>(agent.previous());
    agent.send(agent.next(), 1);
    CHECK(agent.all_reduce(1, std::plus{}) == agent.count());
  });
}

TEST_CASE("ranks that make different calls are told so", "[real]") {
  if (test::ranks() == 1) return;
  CHECK_THROWS_AS(test::on_agents(nothing, {.dedicated_host = test::rank() == 0}), granule::Error);
  auto different = [] {
    test::rank() == 0 ? void(granule::broadcast(MPI_COMM_WORLD, 1))
                      : void(test::on_agents(nothing));
  };
  CHECK_THROWS_AS(different(), granule::Error);
}
