// The second paper's experiment: frames pass through three stages that take equally long.

#include <granule/core/post/mailbox.hpp>
#include <granule/model.hpp>
#include <granule/stream.hpp>

#include "reproduce/trials.hpp"

namespace app::reproduce {
namespace {

namespace platform = granule::platform;
namespace stream = granule::stream;

using Pixels = std::vector<std::uint8_t>;

// A real stage sleeps, so that it needs no core of its own, and spins for the last moment.
void work_on_frame(const Trial& trial) {
  if (platform::simulated()) return platform::sleep_for(trial.stage_time);
  const double oversleep = std::min(200e-6, trial.stage_time / 8);
  double end = platform::now() + trial.stage_time;
  platform::sleep_for(trial.stage_time - oversleep);
  while (platform::now() < end) {
  }
}

// What the last stage has seen.
struct Screen {
  std::int64_t frames = 0;
  double halfway = 0;
  double end = 0;

  void show(const Trial& trial) {
    work_on_frame(trial);
    end = platform::now();
    if (++frames == trial.size / 2) halfway = end;
  }

  Result result(const Trial& trial, double all_time) const {
    if (frames != trial.size) throw std::logic_error("frames were lost");
    std::int64_t second_half = frames - trial.size / 2;
    return {.trial = trial,
            .summary = {.ranks = trial.ranks, .all_time = all_time},
            .steady_rate = static_cast<double>(second_half) / (end - halfway)};
  }
};

Result run_pipeline(const Trial& trial, MPI_Comm comm) {
  auto decode = [&](stream::Output<Pixels>& out) {
    for (std::int64_t frame = 0; frame < trial.size; ++frame) {
      work_on_frame(trial);
      out.write(Pixels(trial.frame_bytes));
    }
  };
  auto paint = [&](Pixels frame) {
    work_on_frame(trial);
    return frame;
  };
  auto display = [&](Screen& screen, const Pixels& /*frame*/) { screen.show(trial); };
  auto pipeline = stream::source("decode", decode) |
                  stream::map("paint", paint).on(trial.ranks / 2) |
                  stream::fold("display", Screen{}, display);
  auto [screen, report] =
      pipeline.run(comm, {.channel = {.buffers = trial.method == Method::two_buffers ? 2 : 0}});
  return screen.result(trial, report.all_time);
}

// Each send returns only when the next stage has said that it has the frame.
Result run_blocking(const Trial& trial, MPI_Comm comm) {
  granule::Meter meter(comm);
  granule::Agent& stage = meter.agent();
  Screen screen;
  Pixels frame(trial.frame_bytes);
  bool taken = true;
  for (std::int64_t count = 0; count < trial.size; ++count) {
    stage.receive_into(stage.previous(), frame);
    stage.send(stage.previous(), taken);
    stage.next() == granule::nobody ? screen.show(trial) : work_on_frame(trial);
    stage.shift(stage.next(), frame, stage.next(), taken);
  }
  double all_time = meter.report().all_time;
  return stage.broadcast(screen, stage.count() - 1).result(trial, all_time);
}

}  // namespace

Result run_video(const Trial& trial, MPI_Comm comm) {
  if (!platform::simulated()) {
    granule::collectively(
        comm, [&](granule::Group& ranks) { ranks.mailbox().add_latency(trial.latency); });
  }
  return trial.method == Method::blocking ? run_blocking(trial, comm) : run_pipeline(trial, comm);
}

}  // namespace app::reproduce
