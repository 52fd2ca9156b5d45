#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Contender {
  std::string name;
  /// What is timed.
  std::function<void()> run;
  /// If set, these come before and after each run, and are not timed.
  std::function<void()> prepare = {};
  std::function<void()> check = {};
  /// Divides the time further, for contenders that each do a different number of items in a run.
  double items = 1;
};

/// Collective. Runs the contenders in turn, once to warm up and then once in each of `state`'s
/// iterations. A run's time is its slowest rank's, divided by the `repeats` that `run` makes.
///
/// Reports each median time, and as `x_<name>` how many times faster the first contender is than
/// that one.
void compare(benchmark::State& state, const std::vector<Contender>& contenders, int repeats = 1);

/// Registers a case that calls `compare`. All ranks must make the same number of `rounds`.
void add_case(const std::string& name, int rounds,
              const std::function<void(benchmark::State&)>& body);

/// Each benchmark program defines this, to register its cases. MPI is running by then.
void add_cases();

}  // namespace bench
