#include "reproduce/claims.hpp"

#include "support/catch.hpp"

using namespace app::reproduce;
using Verdict = Claim::Verdict;

namespace {

// Runs on 8 to 28 agents. `granularities(step)` gives macro and micro at each step in agents.
Runs runs_with(const std::function<std::pair<double, double>(int)>& granularities, int steps = 6) {
  Runs runs;
  for (int step = 0; step < steps; ++step) {
    auto [macro, micro] = granularities(step);
    int agents = 8 + 4 * step;
    double work = macro * micro * (agents + 1) / agents;
    granule::Summary summary{agents + 1, agents, 1, macro, macro - work, macro, work};
    runs.push_back({{Problem::integers, Method::published, agents + 1, 1000}, summary});
  }
  return runs;
}

}  // namespace

TEST_CASE("data like the paper describes meets all its claims") {
  Runs first =
      runs_with([](int step) { return std::pair(0.98 - 0.005 * step, 0.85 - 0.02 * step); });
  Runs second = runs_with(
      [](int step) { return step % 2 == 0 ? std::pair(0.96, 0.45) : std::pair(0.94, 0.4); });
  for (const Claim& claim : judge_claims(first, second)) {
    CAPTURE(claim.statement);
    CHECK(claim.verdict() == Verdict::holds);
  }
}

TEST_CASE("every claim can be missed") {
  Runs first = runs_with(
      [](int step) { return std::pair(0.3 + 0.1 * (step % 2), 0.85 - 0.01 * (step % 2)); });
  Runs second =
      runs_with([](int step) { return std::pair(0.6 + 0.06 * step, 0.85 - 0.01 * step); });
  for (const Claim& claim : judge_claims(first, second)) {
    CAPTURE(claim.statement);
    CHECK((claim.verdict() == Verdict::fails || claim.verdict() == Verdict::partly));
  }
}

TEST_CASE("one number of agents cannot show a trend") {
  Runs one = runs_with([](int /*step*/) { return std::pair(0.9, 0.85); }, 1);
  auto claims = judge_claims(one, one);
  for (int index : {0, 1, 5}) CHECK(claims.at(index).verdict() == Verdict::untested);
}
