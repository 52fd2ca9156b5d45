// Usage: bench_stream_rebalance recovery|eight|maps|steady
//
// The stages sleep, so that four ranks need no cores of their own. In `steady` they compute.

#include <fmt/ranges.h>

#include <granule/stream.hpp>
#include <random>

#include "sleeper.hpp"

namespace {

namespace stream = granule::stream;
using granule::platform::now;

int own_rank() { return granule::rank_in(MPI_COMM_WORLD); }
int ranks() { return granule::size_of(MPI_COMM_WORLD); }

template <class... Values>
void say(fmt::format_string<Values...> format, Values&&... values) {
  if (own_rank() == 0) fmt::print(format, std::forward<Values>(values)...);
}

/// What a stage does with the item of that number.
using Work = std::function<void(int)>;

Work sleeping(const std::function<double(int)>& seconds) {
  return [=, sleeper = bench::Sleeper()](int number) mutable { sleeper.nap(seconds(number)); };
}

Work sleeping(double seconds) {
  return sleeping([=](int /*number*/) { return seconds; });
}

struct Step {
  Work work;

  int operator()(int number) const {
    work(number);
    return number;
  }
  int operator()(int& /*state*/, int number) const { return (*this)(number); }
};

auto scan(Work work) { return stream::scan(0, Step{std::move(work)}); }
auto map(Work work) { return stream::map(Step{std::move(work)}); }
auto source(int items, const Work& work = sleeping(0.0)) {
  return stream::source([=](stream::Output<int>& out) {
    for (int number = 0; number < items; ++number) {
      work(number);
      out.write(number);
    }
  });
}

struct Run {
  /// When each item came to the sink.
  std::vector<double> times;
  granule::StreamReport report;

  double rate(int first, int last) const { return (last - first) / (times[last] - times[first]); }
  double late_rate() const {
    int items = static_cast<int>(times.size());
    return rate(items / 3, items - items / 10);
  }
};

Run run(stream::Flow<int> flow) {
  auto note = [](std::vector<double>& times, int /*number*/) { times.push_back(now()); };
  auto [times, report] =
      (std::move(flow) | stream::fold(std::vector<double>{}, note)).run(MPI_COMM_WORLD);
  return {times, report};
}

// The rate is back from the first item after which no stretch of `span` is below 0.9 of the old.
void recover(bool is_scan, double seconds) {
  int span = std::max(10, static_cast<int>(0.2 / seconds));
  int change = 2 * span;
  int items = change + 3 * span + static_cast<int>(1 / seconds);
  Work work =
      sleeping([=](int n) { return n >= change && own_rank() == 1 ? 5 * seconds : seconds; });
  auto paced = source(items, sleeping(seconds));
  Run seen = run(is_scan ? paced | scan(work).starting_on(1) : paced | map(work).starting_on(1));
  double before = seen.rate(span / 2, change - 1);
  int back = items - 1 - span;
  while (back >= change && seen.rate(back - 1, back - 1 + span) >= 0.9 * before) --back;
  say("{:4} of {:3} ms: back after {:.2f} s and {:3} items, at {:.3f} of the old rate; {} moves\n",
      is_scan ? "scan" : "map", 1e3 * seconds, seen.times[back] - seen.times[change - 1],
      back - change + 1, seen.rate(items - 1 - span, items - 1) / before, seen.report.moves.size());
}

void recovery() {
  for (double seconds : {1e-3, 10e-3, 100e-3}) {
    for (bool is_scan : {true, false}) recover(is_scan, seconds);
  }
}

// Of all ways to put the stages on ranks, the one whose busiest rank sleeps least.
std::vector<int> best_fixed(const std::vector<int>& costs) {
  std::vector<int> best;
  int least = std::numeric_limits<int>::max();
  for (int way = 0; way < std::pow(ranks(), costs.size()); ++way) {
    std::vector<int> homes;
    std::vector<int> loads(ranks());
    for (int digits = way; int cost : costs) {
      loads[homes.emplace_back(digits % ranks())] += cost;
      digits /= ranks();
    }
    if (std::ranges::max(loads) >= least) continue;
    least = std::ranges::max(loads);
    best = homes;
  }
  return best;
}

void eight() {
  constexpr int items = 400;
  constexpr double unit = 0.4e-3;
  std::mt19937 random(8);
  for (int trial = 0; trial < 5; ++trial) {
    std::vector<int> costs(8);
    for (int& cost : costs) cost = 1 + static_cast<int>(random() % 16);
    std::vector<int> homes = best_fixed(costs);
    auto run_scans = [&](bool is_pinned) {
      auto step = [&](std::size_t index) {
        auto free = scan(sleeping(unit * costs[index]));
        return is_pinned ? free.on(homes[index]) : free;
      };
      stream::Flow<int> flow = source(items) | step(0);
      for (std::size_t index = 1; index < costs.size(); ++index)
        flow = std::move(flow) | step(index);
      return run(std::move(flow));
    };
    Run fixed = run_scans(true);
    Run moving = run_scans(false);
    say("costs {:2}: steady {:.3f}, whole run {:.3f} of the best fixed placement; {} moves\n",
        fmt::join(costs, " "), moving.late_rate() / fixed.late_rate(),
        fixed.report.all_time / moving.report.all_time, moving.report.moves.size());
  }
}

void maps() {
  constexpr int half = 600;
  constexpr double heavy = 10e-3;
  constexpr double light = 0.5e-3;
  auto pass_on = [](stream::Input<int>& in, stream::Output<int>& out) {
    while (auto number = in.read()) out.write(*number);
  };
  Run seen =
      run(source(2 * half) | map(sleeping([](int n) { return n < half ? heavy : light; })) |
          stream::stage(pass_on) | map(sleeping([](int n) { return n < half ? light : heavy; })));
  double ideal = ranks() / (heavy + light);
  say("map | stage | map: {:.3f} of the ideal while the first is heavy, {:.3f} while the second "
      "is\n",
      seen.rate(50, half - 50) / ideal, seen.rate(half + 50, 2 * half - 50) / ideal);
}

void steady() {
  constexpr int rounds = 15;
  for (double seconds : {1e-6, 30e-6, 1e-3}) {
    Work compute = [=](int /*number*/) {
      for (double end = now() + seconds; now() < end;) {
      }
    };
    auto pipeline = source(static_cast<int>(0.1 / seconds)) | scan(compute) | map(compute) |
                    scan(compute) | stream::sink([](int /*number*/) {});
    auto pinned = source(static_cast<int>(0.1 / seconds)) | scan(compute).on(0) | map(compute) |
                  scan(compute).on(1) | stream::sink([](int /*number*/) {});
    std::vector<double> ratios;
    std::size_t moves = 0;
    for (int round = 0; round < rounds; ++round) {
      granule::StreamReport with = pipeline.run(MPI_COMM_WORLD);
      ratios.push_back(with.all_time / pinned.run(MPI_COMM_WORLD, {.rebalance = false}).all_time);
      moves += with.moves.size();
    }
    std::ranges::sort(ratios);
    say("stages of {:4} us: {:.3f} times as long as with all pinned and no balancer; {} moves\n",
        1e6 * seconds, ratios[rounds / 2], moves);
  }
}

}  // namespace

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  const std::map<std::string, void (*)()> cases{
      {"recovery", recovery}, {"eight", eight}, {"maps", maps}, {"steady", steady}};
  if (argc != 2 || !cases.contains(argv[1])) {
    say("usage: {} recovery|eight|maps|steady\n", argv[0]);
    return 2;
  }
  cases.at(argv[1])();
}
