// Granule as a guest in someone else's MPI program.

#include <malloc.h>

#include <ctime>

#include "model/kernels.hpp"

using granule::Agent;
using test::on_agents;

TEST_CASE("two runs go side by side on disjoint communicators, and only one fails") {
  MPI_Comm half = MPI_COMM_NULL;
  bool even = test::rank() % 2 == 0;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(even), -test::rank(), &half);
  auto kernel = [&](Agent& agent) {
    int count = agent.all_reduce(1, std::plus{});
    CHECK(count == granule::size_of(half));
    if (!even && agent.index() == 0) throw std::runtime_error("odd");
  };
  if (even) {
    CHECK(on_agents(kernel, {}, half).ranks == (test::ranks() + 1) / 2);
  } else {
    CHECK_THROWS_WITH(on_agents(kernel, {}, half), "odd");
  }
  MPI_Comm_free(&half);
}

TEST_CASE("the caller's messages, receives and error handler are left alone") {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  int next = (test::rank() + 1) % test::ranks();
  std::array<int, 2> received{};
  std::array<MPI_Request, 2> requests{};
  const int first = 1;
  const int second = 2;
  MPI_Isend(&first, 1, MPI_INT, next, 0, comm, requests.data());
  on_agents([](Agent& agent) { agent.barrier(); }, {}, comm);
  MPI_Recv(received.data(), 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, MPI_STATUS_IGNORE);
  MPI_Irecv(&received[1], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[1]);
  on_agents([](Agent& agent) { agent.barrier(); }, {}, comm);
  MPI_Send(&second, 1, MPI_INT, next, 0, comm);
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  CHECK(received == std::array{first, second});

  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(comm, &handler);
  CHECK(handler == MPI_ERRORS_ARE_FATAL);
  MPI_Comm_free(&comm);
}

TEST_CASE("a meter may outlive its communicator") {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  granule::Meter meter(comm);
  MPI_Comm_free(&comm);
  CHECK_THROWS_WITH(meter.report(), test::contains("has been freed"));
}

TEST_CASE("10,000 runs in a row leak nothing", "[real]") {
  auto run_many = [](int count) {
    for (int index = 0; index < count; ++index) {
      auto sum = [](Agent& agent, const std::vector<int>& block) {
        return agent.all_reduce(block.size(), std::plus{});
      };
      auto sizes = granule::run(MPI_COMM_WORLD, test::numbers(0, index % 9), sum).result;
      if (test::rank() == 0 && !std::cmp_equal(sizes.back(), index % 9)) FAIL("run " << index);
    }
    return mallinfo2().uordblks;
  };
  std::size_t warm = run_many(1000);
  CHECK(run_many(10'000) < warm + 300'000);
}

TEST_CASE("communicators that come and go leak nothing", "[real]") {
  if (test::ranks() > 2) return;
  auto use_many = [](int count) {
    for (int index = 0; index < count; ++index) {
      MPI_Comm comm = MPI_COMM_NULL;
      MPI_Comm_dup(MPI_COMM_SELF, &comm);
      on_agents([](Agent& agent) { agent.exchange(0, 1); }, {}, comm);
      MPI_Comm_free(&comm);
    }
    return mallinfo2().uordblks;
  };
  std::size_t warm = use_many(100);
  CHECK(use_many(3000) < warm + 300'000);
}

TEST_CASE("a rank that waits leaves its core free", "[real]") {
  if (test::ranks() != 3) return;
  constexpr double seconds = 1;
  std::clock_t start = std::clock();
  on_agents(
      [](Agent& agent) {
        if (agent.index() == 0) granule::platform::sleep_for(seconds);
        agent.index() == 0 ? void(agent.receive<std::vector<int>>(1))
                           : agent.send(0, test::numbers(0, 1 << 20));
      },
      {.dedicated_host = true});
  CHECK(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC < 0.12 * seconds);
}
