#pragma once

// Selecting and averaging results.

#include <algorithm>
#include <functional>
#include <map>

#include "reproduce/trial.hpp"

namespace app::reproduce {

using Runs = std::vector<Result>;
using Measure = std::function<double(const granule::Summary&)>;

inline Runs runs_of(Runs runs, Problem problem, Method method) {
  std::erase_if(runs, [&](const Result& run) {
    return run.trial.problem != problem || run.trial.method != method;
  });
  return runs;
}

inline double mean(const Runs& runs, const Measure& measure) {
  double sum = 0;
  for (const Result& run : runs) sum += measure(run.summary);
  return sum / static_cast<double>(runs.size());
}

template <class Key>
std::map<Key, Runs> grouped(const Runs& runs, Key Trial::* key) {
  std::map<Key, Runs> groups;
  for (const Result& run : runs) groups[run.trial.*key].push_back(run);
  return groups;
}

inline bool any_crowded(const Runs& runs) { return std::ranges::any_of(runs, &Result::crowded); }

}  // namespace app::reproduce
