// The error rule: every rank throws, none hangs, and the next run works.

#include <granule/core/thread_level.hpp>
#include <random>

#include "model/kernels.hpp"

using granule::Agent;
using test::after;
using test::before;
using test::numbers;
using test::on_agents;

namespace {

struct Trouble : std::runtime_error {
  Trouble() : std::runtime_error("trouble on " + std::to_string(test::rank())) {}
};

// Checks that a rank that threw gets its own exception back, and that all others name the same one.
void expect_trouble(const std::function<void()>& call) {
  int culprit = -1;
  bool threw = false;
  try {
    call();
  } catch (const Trouble&) {
    threw = true;
  } catch (const granule::RemoteError& error) {
    culprit = error.rank();
    CHECK(error.what() == "trouble on " + std::to_string(culprit));
  }
  REQUIRE((threw || culprit >= 0));
  on_agents([&](Agent& agent) {
    auto throwers = agent.all_gather(threw);
    int named = agent.all_reduce(culprit, std::ranges::max);
    if (!threw) CHECK((named == culprit && throwers.at(culprit)));
  });
}

void ring(Agent& agent, int count) {
  std::vector<int> received;
  agent.shift(after(agent), numbers(agent.index(), count), before(agent), received);
  CHECK(received == numbers(before(agent), count));
}

// What the other agents may be doing when one throws.
const std::vector<std::function<void(Agent&, int)>>& activities() {
  static const std::vector<std::function<void(Agent&, int)>> all{
      [](Agent& /*agent*/, int /*culprit*/) {},
      [](Agent& agent, int culprit) { agent.receive<int>(culprit); },
      [](Agent& agent, int culprit) { agent.send(culprit, numbers(0)); },
      [](Agent& agent, int culprit) { agent.exchange(culprit, numbers(0)); },
      [](Agent& agent, int /*culprit*/) { agent.barrier(); },
      [](Agent& agent, int /*culprit*/) { agent.all_reduce(numbers(0), std::bit_or{}); },
      [](Agent& agent, int /*culprit*/) {
        agent.all_to_all(std::vector(agent.count(), numbers(0, 9000)));
      },
      [](Agent& agent, int /*culprit*/) { granule::broadcast(agent.comm(), numbers(0)); },
      [](Agent& agent, int culprit) {
        std::vector<int> halo;
        auto shift = agent.start_shift(culprit, numbers(0), culprit, halo);
      },
      [](Agent& /*agent*/, int /*culprit*/) { granule::platform::sleep_for(0.01); },
      [](Agent& agent, int culprit) {
        for (;; granule::platform::sleep_for(1e-4)) agent.send(culprit, 0);
      }};
  return all;
}

struct Fragile {
  bool breaks_on_save = false;
  bool breaks_on_load = false;
  std::vector<int> first = numbers(1);
  std::vector<int> second = numbers(2);
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & breaks_on_load & first;
    if (Archive::is_saving::value ? breaks_on_save : breaks_on_load) throw Trouble();
    archive & second;
  }
};

}  // namespace

TEST_CASE("a throw reaches agents whatever they are doing") {
  auto options = test::either_host();
  for (const auto& activity : activities()) {
    for (int culprit : {0, test::agents(options) - 1}) {
      auto kernel = [&](Agent& agent) {
        ring(agent, 3);
        if (agent.index() != culprit) return activity(agent, culprit);
        granule::platform::sleep_for(0.002);
        throw Trouble();
      };
      expect_trouble([&] { on_agents(kernel, options); });
    }
  }
}

TEST_CASE("several agents may throw, at any point of a conversation") {
  auto options = test::either_host();
  for (unsigned seed = 0; seed < (granule::platform::simulated() ? 10 : 150); ++seed) {
    auto kernel = [&](Agent& agent) {
      std::mt19937 shared(seed);
      std::mt19937 own(seed * 64 + agent.index());
      bool throws = std::cmp_equal(shared() % agent.count(), agent.index()) || own() % 3 == 0;
      for (auto steps = throws ? own() % 8 : 8; steps > 0; --steps) {
        ring(agent, shared() % 2 == 0 ? 2 : 20'000);
        if (shared() % 3 == 0) agent.barrier();
      }
      if (throws) throw Trouble();
    };
    expect_trouble([&] { on_agents(kernel, options); });
  }
}

TEST_CASE("the host may throw while it cuts or joins") {
  auto options = test::either_host();
  for (bool in_cut : {true, false}) {
    auto cut = [&](int /*input*/, int agents) {
      if (in_cut) throw Trouble();
      return std::vector(agents, numbers(0));
    };
    auto kernel = [](Agent& /*agent*/, std::vector<int> piece) { return piece; };
    auto join = [](const std::vector<std::vector<int>>& /*results*/) { throw Trouble(); };
    expect_trouble([&] { granule::run(MPI_COMM_WORLD, 0, cut, kernel, join, options); });
  }
}

TEST_CASE("a throw reaches agents that call Granule on another communicator", "[real]") {
  auto options = test::either_host();
  bool is_agent = test::rank() > 0 || !options.dedicated_host;
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, static_cast<int>(is_agent), -test::rank(), &reversed);
  // The first round ends before any call on the communicator, and the others after some.
  for (int round = 0; round < 12; ++round) {
    auto kernel = [&](Agent& agent) {
      for (int call = 0; call < round / 3; ++call) {
        on_agents([](Agent& inner) { ring(inner, 20'000); }, {}, reversed);
      }
      if (agent.index() == round % agent.count()) throw Trouble();
      granule::broadcast(reversed, numbers(0));
    };
    expect_trouble([&] { on_agents(kernel, options); });
  }
  MPI_Comm_free(&reversed);
}

TEST_CASE("an error from outside strands no agent that is making a communicator", "[real]") {
  if (test::ranks() < 3) return;
  // The host's error comes at about the time of the agents' first nested run, which splits.
  struct FailingHost final : granule::Phases {
    granule::Placement distribute(granule::Crew& /*crew*/) override {
      granule::platform::sleep_for(delay);
      throw Trouble();
    }
    granule::Placement receive(granule::Crew& /*crew*/) override { return {}; }
    void compute(Agent& agent) override {
      on_agents([](Agent& inner) { inner.barrier(); }, {.dedicated_host = true}, agent.comm());
    }
    void reply(granule::Crew& /*crew*/) override {}
    void gather(granule::Crew& /*crew*/) override {}
    double delay = 0;
  } phases;
  for (int round = 0; round < 20; ++round) {
    phases.delay = round * 10e-6;
    expect_trouble([&] { granule::run_phases(MPI_COMM_WORLD, phases, {.dedicated_host = true}); });
  }
}

TEST_CASE("a value may throw in the middle of its journey") {
  for (bool on_save : {true, false}) {
    auto kernel = [&](Agent& agent) {
      bool breaks = agent.index() == 0;
      Fragile received;
      agent.shift(after(agent), Fragile{breaks && on_save, breaks}, before(agent), received);
    };
    expect_trouble([&] { on_agents(kernel); });
  }
}

TEST_CASE("a kernel cannot swallow another rank's error") {
  auto kernel = [](Agent& agent) {
    if (agent.index() == 0) throw Trouble();
    CHECK_THROWS_AS(agent.barrier(), granule::RemoteError);
    CHECK_THROWS_AS(agent.send(0, 1), granule::RemoteError);
  };
  expect_trouble([&] { on_agents(kernel); });
}

TEST_CASE("an exception of any type travels") {
  auto kernel = [](Agent& agent) {
    if (agent.index() == 0) throw 7;  // NOLINT(misc-throw-by-value-catch-by-reference)
  };
  if (test::rank() == 0) {
    CHECK_THROWS_AS(on_agents(kernel), int);
  } else {
    CHECK_THROWS_WITH(on_agents(kernel), test::contains("not a std::exception"));
  }
}

TEST_CASE("an exception that leaves a meter's scope reaches the other ranks") {
  auto metered = [] {
    granule::Meter meter(MPI_COMM_WORLD);
    if (test::rank() == 0) throw Trouble();
    meter.agent().exchange(0, numbers(0));
  };
  if (test::rank() == 0) {
    CHECK_THROWS_AS(metered(), Trouble);
  } else {
    CHECK_THROWS_AS(metered(), granule::RemoteError);
  }
  on_agents([](Agent& agent) { ring(agent, 20'000); });
}

TEST_CASE("after a meter has failed, the ranks may meet in a raw MPI call", "[real]") {
  // The error comes while the others are sending to its rank, or long before they start.
  bool late = GENERATE(false, true);
  auto metered = [&] {
    granule::Meter meter(MPI_COMM_WORLD);
    if (late == (test::rank() == 0)) granule::platform::sleep_for(late ? 0.05 : 0.3);
    if (test::rank() == 0) throw Trouble();
    meter.agent().exchange(0, numbers(0));
  };
  CHECK_THROWS(metered());
  MPI_Barrier(MPI_COMM_WORLD);
  on_agents([](Agent& agent) { ring(agent, 20'000); });
}

TEST_CASE("a rank that has left a failed meter takes a large letter however late", "[real]") {
  if (!granule::threads_may_call_mpi()) return;
  auto metered = [&] {
    granule::Meter meter(MPI_COMM_WORLD);
    granule::Group& group = meter.agent().group();
    if (test::rank() == 0) {
      MPI_Barrier(MPI_COMM_WORLD);
      throw Trouble();
    }
    // Inside one operation a rank does not look for news before it sends.
    const std::vector<int> large = numbers(0);
    group.overlap([&] {
      MPI_Barrier(MPI_COMM_WORLD);
      granule::platform::sleep_for(0.3);
      group.post(0, large);
      group.receive<int>(0);
    });
  };
  CHECK_THROWS(metered());
  MPI_Barrier(MPI_COMM_WORLD);
  on_agents([](Agent& agent) { ring(agent, 20'000); });
}
