#include <fmt/format.h>

#include <granule/core.hpp>
#include <granule/video.hpp>

#include "common/command.hpp"
#include "common/draft_guard.hpp"
#include "common/progress.hpp"
#include "paint/arguments.hpp"
#include "paint/overwriting.hpp"
#include "paint/window.hpp"
#include "tuning/tuning.hpp"

namespace app {
namespace {

namespace stream = granule::stream;
namespace video = granule::video;
using video::Frame;

constexpr const char* command_name = "granule paint";

void read_frames(const PaintArguments& arguments, stream::Output<Frame>& out) {
  if (arguments.output) refuse_to_overwrite(arguments.input, *arguments.output);
  if (!arguments.report.path().empty())
    refuse_to_overwrite(arguments.input, arguments.report.path());
  arguments.report.check();
  ProgressBar bar;
  try {
    video::Reader reader(arguments.input, arguments.reading);
    for (long count = 1; auto frame = reader.read(); ++count) {
      double length = frame->clip.seconds;
      bar.show(length > 0 ? frame->seconds() / length : -1,
               fmt::format("{} frames, {:.1f} s", count, frame->seconds()));
      out.write(std::move(*frame));
    }
  } catch (const video::DamagedVideo& error) {
    throw granule::Error(fmt::format("{}; --salvage may get frames from it", error.what()));
  }
}

void show_frames(const PaintArguments& arguments, stream::Input<Frame>& in) {
  Window window(arguments.input, Window::Pace::of_video);
  while (auto frame = in.read()) {
    if (!window.show(*frame)) return;
  }
  window.finish();
}

void write_frames(const PaintArguments& arguments, stream::Input<Frame>& in) {
  video::Writer writer(*arguments.output, arguments.writing);
  DraftGuard guard(writer.draft_name());
  std::optional<Window> window;
  if (arguments.show) window.emplace(arguments.input, Window::Pace::of_arrival);
  while (auto frame = in.read()) {
    if (window) window->show(*frame);
    writer.write(std::move(*frame));
  }
  writer.finish();
}

int paint(const PaintArguments& arguments) {
  auto pipeline =
      stream::source("read", [&](stream::Output<Frame>& out) { read_frames(arguments, out); }) |
      stream::map("paint", video::OilPaint(arguments.radius, arguments.ratio)) |
      stream::sink(arguments.output ? "write" : "show", [&](stream::Input<Frame>& in) {
        (arguments.output ? write_frames : show_frames)(arguments, in);
      });
  auto report = pipeline.run(MPI_COMM_WORLD);
  if (speaks_for_job())
    arguments.report.deliver(fmt::format("{}", report), granule::to_json(report));
  return 0;
}

int paint_main(int argc, char** argv) {
  auto arguments = parse_paint_arguments(argc, argv);
  if (!arguments) return 0;
  recycle_frames();
  shorten_mpi_start();
  granule::Environment mpi;
  // Under another MPI's launcher each process takes itself for the whole job. One is enough.
  if (mpi.size() == 1 && !speaks_for_job()) return 0;
  pool_cores();
  if (!arguments->show) prefer_throughput();
  // An error is printed before MPI ends, since the first rank to exit with one ends the job.
  return run_command(command_name, [&] { return paint(*arguments); });
}

}  // namespace
}  // namespace app

int main(int argc, char** argv) {
  return app::run_command(app::command_name, [&] { return app::paint_main(argc, argv); });
}
