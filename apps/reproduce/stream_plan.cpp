#include "reproduce/stream_plan.hpp"

#include "common/command.hpp"
#include "reproduce/papers.hpp"
#include "reproduce/testbed.hpp"

namespace app::reproduce {

double time_scale(const Arguments& arguments) {
  if (arguments.simulate) return 1;
  return arguments.quick ? 3000 : 75;
}

Trial trial_for(const PublishedRow& row, int ranks, const Arguments& arguments) {
  double scale = time_scale(arguments);
  return {Problem::video,
          Method::window,
          ranks,
          row.frames,
          testbed::stage_time / scale,
          ranks > 1 ? row.latency / scale : 0,
          testbed::frame_bytes};
}

std::vector<Trial> long_link_trials(const Arguments& arguments) {
  constexpr int frame_bytes = 60'000;
  double scale = arguments.quick && !arguments.simulate ? 40 : 1;
  std::vector<Trial> trials;
  for (double latency : {0.05, 0.2, 0.5}) {
    for (Method method : {Method::blocking, Method::two_buffers, Method::window}) {
      // Enough for the window to grow, and few enough for the others to end.
      int frames = method == Method::window ? static_cast<int>(4000 * latency) : 20;
      trials.push_back(
          {Problem::video, method, 3, frames, 0.01 / scale, latency / scale, frame_bytes});
    }
  }
  return trials;
}

Sweep plan_stream(const Arguments& arguments, int real_ranks) {
  if (!arguments.simulate && real_ranks < 3) {
    throw UsageError(
        fmt::format("the three stages need 3 ranks, but mpirun started {}", real_ranks));
  }
  Sweep sweep{.trials = long_link_trials(arguments), .repeats = std::max(arguments.repeats, 1)};
  for (const PublishedRow& row : published_by_frames) {
    for (int ranks : {1, 3}) sweep.trials.push_back(trial_for(row, ranks, arguments));
  }
  for (const PublishedRow& row : published_by_latency)
    sweep.trials.push_back(trial_for(row, 3, arguments));
  return sweep;
}

}  // namespace app::reproduce
