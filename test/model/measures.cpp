// The paper's worked cases. Each rank's clock moves only when the test moves it.

#include "model/kernels.hpp"

using granule::Agent;
using granule::Report;

namespace {

// A dedicated host, and two agents that work for 0.2 s and 0.6 s.
Report worked_case(double preparing, bool with_barrier, double joining = 0) {
  MPI_Comm three = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, test::rank() < 3 ? 0 : MPI_UNDEFINED, 0, &three);
  Report report;
  if (three != MPI_COMM_NULL) {
    double now = 100 * test::rank();
    auto cut = [&](int /*input*/, int /*agents*/) {
      now += preparing + 0.6;  // The host hears of the agents' finish after that.
      return std::vector{0.2, 0.6};
    };
    auto kernel = [&](Agent& agent, double work) {
      now += work;
      if (!with_barrier) return;
      auto timer = agent.interaction();
      agent.barrier();
      now += 0.6 - work;
    };
    auto join = [&](const auto& /*results*/) { now += joining; };
    granule::RunOptions options{
        .dedicated_host = true, .serial_time = 0.3, .clock = [&] { return now; }};
    report = granule::run(three, 0, cut, kernel, join, options).report;
    MPI_Comm_free(&three);
  }
  granule::broadcast(MPI_COMM_WORLD, static_cast<granule::Summary&>(report));
  return report;
}

auto near(double value) { return Approx(value).margin(5e-4); }

}  // namespace

TEST_CASE("the paper's worked cases") {
  if (test::ranks() < 3) return;
  Report alone = worked_case(0, false);
  CHECK(alone.macro() == near(0.667));
  CHECK(alone.micro() == near(0.667));
  CHECK(alone.efficiency() == near(0.444));
  CHECK(alone.speedup() == near(1.333));
  CHECK(alone.true_speedup().value() == near(0.5));

  Report together = worked_case(0, true);
  CHECK(together.macro() == near(1));
  CHECK(together.micro() == near(0.444));
  CHECK(together.efficiency() == near(0.444));

  for (const Report& report : {alone, together}) {
    CHECK(report.loss().imbalance == near(0.222));
    CHECK(report.loss().idle_host == near(0.333));
    CHECK(report.loss().total() == near(0.556));
  }

  Report late = worked_case(0.2, false);
  CHECK(late.macro() == near(0.5));
  CHECK(late.micro() == near(0.667));
  CHECK(late.efficiency() == near(0.333));
  CHECK(late.loss().distributing == near(0.167));
  CHECK(late.loss().gathering == near(0));
  CHECK(worked_case(0, false, 0.2).loss().gathering == near(0.167));
}

TEST_CASE("every rank gets the same figures, and the host a row for each") {
  auto options = test::either_host();
  auto kernel = [](Agent& agent, std::vector<int> block) {
    for (int step = 0; step < 3; ++step) {
      agent.send(test::after(agent), 1.0);
      agent.receive<double>(test::before(agent));
    }
    return block;
  };
  const auto input = test::numbers(0, 10'000 * test::agents(options));
  Report report = granule::run(MPI_COMM_WORLD, input, kernel, options).report;
  granule::Summary summary = report;
  CHECK((granule::broadcast(MPI_COMM_WORLD, granule::Summary(summary)) == summary));
  CHECK(report.loss().total() == Approx(1 - report.efficiency()).margin(1e-9));
  REQUIRE(std::ssize(report.rows) == (test::rank() == 0 ? test::ranks() : 0));

  std::int64_t unbalanced = 0;
  for (const granule::RankRow& row : report.rows) {
    unbalanced += static_cast<std::int64_t>(row.bytes_sent - row.bytes_received);
    CHECK(row.is_agent == (row.rank > 0 || !options.dedicated_host));
    if (row.rank == 0) continue;
    CHECK(row.messages_sent == 4);
    CHECK(row.bytes_received == Approx(40'024).margin(64));
  }
  CHECK(unbalanced == 0);
}

TEST_CASE("a meter times regions, and can report again") {
  double now = 0;
  granule::Meter meter(MPI_COMM_WORLD, {.clock = [&] { return now; }});
  Agent& agent = meter.agent();
  for (int step = 1; step <= 2; ++step) {
    auto outer = agent.region("step");
    {
      auto same = agent.region("step");
      now += 3;
    }
    {
      auto halo = agent.region("halo");
      auto timer = agent.interaction();
      now += 1;
    }
    Report report = meter.report();
    CHECK(report.all_time == 4 * step);
    CHECK(report.macro() == Approx(1));
    CHECK(report.micro() == Approx(0.75));
    if (test::rank() != 0) continue;
    auto regions = report.regions();
    CHECK(regions.at(0).name == "step");
    CHECK(regions.at(0).mean_time == Approx(4 * step));
    CHECK(regions.at(0).mean_interaction_time == Approx(step));
    CHECK(std::cmp_equal(regions.at(1).calls, step * test::ranks()));
    CHECK(regions.at(1).longest_time == step);
  }
}

TEST_CASE("simulated time shows the same imbalance, and work that is charged") {
  if (!granule::platform::simulated()) return;
  auto kernel = [](Agent& agent) {
    granule::platform::charge(agent.index() % 2 == 0 ? 0.2e9 : 0.6e9);
    agent.barrier();
  };
  Report report = test::on_agents(kernel, {.dedicated_host = true});
  CHECK(report.all_time == Approx(0.6).margin(0.002));
  CHECK(report.interaction_time == Approx(0.2).margin(0.002));
}
