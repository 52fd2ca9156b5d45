#pragma once

// Independent items of uneven cost, handed out on demand. See docs/map.md.

#include <granule/model/map/typed_job.hpp>
#include <granule/model/run.hpp>

namespace granule {

/// Collective. Calls `function` once for each of the host's `items`, on whichever rank has time,
/// and gives the host the results in order. `function` may be a `per_rank`.
///
/// If it throws, every rank throws an `ItemError`. If the options name `keep_going`, each result is
/// an `Expected` instead.
template <std::ranges::input_range Items, class Function, class Flag = mapping::Unnamed>
auto map(MPI_Comm comm, Items&& items, Function&& function, const MapOptions<Flag>& options = {}) {
  using Result = mapping::Delivered<Items, Function, Flag>;
  mapping::Collector<Result> results;
  mapping::TypedJob<Items, Function, Flag, decltype(results)> job(items, function, results);
  Report report = mapping::run(comm, job, mapping::at_run_time(options));
  return Outcome<std::vector<Result>>{results.take(), std::move(report)};
}

/// Collective. The same in bounded memory, for `items` that may be lazy or endless. As each result
/// is ready, the host calls `callback(index, result)` or `callback(result)`, on the calling thread.
template <std::ranges::input_range Items, class Function, mapping::NotOptions Callback,
          class Flag = mapping::Unnamed>
Report map(MPI_Comm comm, Items&& items, Function&& function, Callback&& callback,
           const MapOptions<Flag>& options = {}) {
  mapping::TypedJob<Items, Function, Flag, Callback> job(items, function, callback);
  return mapping::run(comm, job, mapping::at_run_time(options));
}

// Bare braces deduce nothing, so these two take the ones that name `keep_going`.

template <std::ranges::input_range Items, class Function>
auto map(MPI_Comm comm, Items&& items, Function&& function,
         const MapOptions<mapping::Named>& options) {
  return granule::map(comm, items, function, mapping::at_run_time(options));
}

template <std::ranges::input_range Items, class Function, mapping::NotOptions Callback>
Report map(MPI_Comm comm, Items&& items, Function&& function, Callback&& callback,
           const MapOptions<mapping::Named>& options) {
  return granule::map(comm, items, function, callback, mapping::at_run_time(options));
}

}  // namespace granule
