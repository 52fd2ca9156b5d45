#include <chrono>
#include <granule/plugin.hpp>
#include <granule/video.hpp>
#include <thread>

namespace {

namespace plugin = granule::plugin;
namespace stream = granule::stream;
using granule::video::Frame;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds least_interval{66};
// A frame with a damaged time must not hold the stream up for long.
constexpr std::chrono::duration<double> longest_hold{2};

struct PreviewOptions {
  int size = 640;
  bool real_time = false;

  void declare(plugin::Parameters& parameters) {
    parameters.add("size", size, "The longest side of the picture, in pixels").between(16, 1920);
    parameters.add("real_time", real_time, "Pass frames on no faster than the video plays");
  }
};

/// Holds each frame until its time has come.
class Pacer {
 public:
  void wait_for(const Frame& frame) {
    std::chrono::duration<double> gap(frame.seconds() - std::exchange(last_, frame.seconds()));
    due_ += std::chrono::duration_cast<Clock::duration>(std::clamp(gap, {}, longest_hold));
    due_ = std::max(due_, Clock::now());
    std::this_thread::sleep_until(due_);
  }

 private:
  double last_ = 0;
  Clock::time_point due_;
};

auto preview(const PreviewOptions& options) {
  return stream::stage([options](stream::Input<Frame>& in, stream::Output<Frame>& out) {
    Pacer pacer;
    Clock::time_point next_picture;
    while (auto frame = in.read()) {
      if (options.real_time) pacer.wait_for(*frame);
      if (auto now = Clock::now(); now >= next_picture) {
        plugin::show_preview(granule::video::thumbnail(*frame, options.size));
        next_picture = now + least_interval;
      }
      out.write(std::move(*frame));
    }
  });
}

}  // namespace

GRANULE_EXPORT_STAGE(preview, "Shows frames in the console, and passes them on", plugin::may_end);
