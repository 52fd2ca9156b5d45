// From events to a report, on a clock of milliseconds that the test moves.

#include <fstream>
#include <granule/core/error.hpp>
#include <granule/profile/interposer/operations.hpp>
#include <granule/profile/summary.hpp>
#include <sstream>

#include "support/catch.hpp"

using namespace granule::profile;
using granule::Report;
using test::contains;

namespace {

struct Spell {
  Ticks from;
  Ticks to;
  Purpose purpose = Purpose::interaction;
  Outcome outcome = Outcome::answer;
};

Spell failed(Ticks at) { return {at, at + 10, Purpose::interaction, Outcome::failed_poll}; }

Tally rank_with(int rank, Ticks end, const std::vector<Spell>& calls) {
  Tally tally{.rank = rank, .end = end, .seconds_per_tick = 1e-3};
  for (const Spell& call : calls) {
    Ticks mark = tally.timeline.enter(call.from);
    tally[FunctionId::Wait].time += tally.timeline.leave(call.to, mark, call.purpose, call.outcome);
    ++tally[FunctionId::Wait].calls;
  }
  return tally;
}

void check_figures(const std::vector<Tally>& tallies, double macro, double micro) {
  Report report = summarize(tallies, true);
  CHECK(report.macro() == Approx(macro));
  CHECK(report.micro() == Approx(micro));
  CHECK(report.efficiency() + report.loss().total() == Approx(1));
}

std::string saved_sample() {
  std::ostringstream text;
  text << std::ifstream(SAVED_REPORTS "/profile-1.json").rdbuf();
  return text.str();
}

}  // namespace

TEST_CASE("the paper's worked cases") {
  check_figures({rank_with(0, 600, {{0, 600}}), rank_with(1, 200, {}), rank_with(2, 600, {})},
                2. / 3, 2. / 3);
  check_figures({rank_with(0, 600, {}), rank_with(1, 600, {{200, 600}}), rank_with(2, 600, {})}, 1,
                4. / 9);
  const Spell receiving{0, 200, Purpose::distributing};
  check_figures(
      {rank_with(0, 800, {}), rank_with(1, 400, {receiving}), rank_with(2, 800, {receiving})}, 0.5,
      2. / 3);
}

TEST_CASE("threads that are in MPI at once share the time") {
  Timeline timeline;
  Ticks first = timeline.enter(100);
  Ticks second = timeline.enter(200);
  CHECK(timeline.leave(400, second, Purpose::interaction, Outcome::answer) == 100);
  CHECK(timeline.leave(500, first, Purpose::gathering, Outcome::answer) == 300);
  CHECK(timeline.until(600).in_mpi == 400);
  CHECK(timeline.until(600).gathering == 300);
}

TEST_CASE("a pause stops the clock, even in the middle of another thread's call") {
  Timeline timeline;
  Ticks mark = timeline.enter(100);
  timeline.set_paused(150, true);
  timeline.set_paused(900, false);
  CHECK(timeline.leave(1000, mark, Purpose::interaction, Outcome::answer) == 150);
  CHECK(timeline.until(1000).elapsed == 250);
}

TEST_CASE("only time with a failed poll at both ends is possible waiting") {
  const std::vector tallies{rank_with(
      0, 1000, {failed(100), failed(200), failed(400), {600, 610, Purpose::distributing}})};
  Report report = summarize(tallies, false);
  CHECK(report.profile->possible_waiting_times[0] == Approx(0.28));
  CHECK(report.interaction_time == 0);
  CHECK(report.efficiency() == Approx(0.96));
  CHECK_THAT(to_string(report), contains("28.0% of the ranks' time passed between failed polls"));
  CHECK_THAT(to_string(report), contains("the efficiency is 0.68"));
}

TEST_CASE("failed polls are not put down to a gather that begins after them") {
  const Spell gather{300, 350, Purpose::gathering, Outcome::unrelated};
  const Spell waiting{400, 450, Purpose::gathering};
  const Timeline timeline = rank_with(0, 500, {failed(100), failed(200), gather, waiting}).timeline;
  CHECK(timeline.until(500).in_mpi == 120);
  CHECK(timeline.until(500).gathering == 100);
}

TEST_CASE("a request is counted though another thread has reused its handle") {
  granule::profile::Operations operations;
  operations.begin(7, {}, 10);
  operations.begin(7, {}, 30);
  SECTION("and finished with it") {
    CHECK(operations.finish(7, 40) != nullptr);
    CHECK(operations.finish(7, 20) != nullptr);
  }
  SECTION("and still holds it") {
    CHECK(operations.finish(7, 20) != nullptr);
    CHECK(operations.finish(7, 20) == nullptr);
    CHECK(operations.finish(7, 40) != nullptr);
  }
  CHECK(operations.finish(7, 50) == nullptr);
}

TEST_CASE("a saved profile opens whole") {
  Report report = granule::report_from_json(saved_sample());
  REQUIRE(report.profile);
  CHECK(report.profile->program == "python3");
  CHECK(report.profile->possible_waiting_times.size() == 3);
  CHECK(report.profile->calls.front().name == "MPI_Comm_disconnect");
  CHECK(granule::report_from_json(to_json(report)) == report);

  std::string damaged = saved_sample();
  damaged.replace(damaged.find("possible_waiting_time"), 1, "?");
  CHECK_THROWS_AS(granule::report_from_json(damaged), granule::Error);
}
