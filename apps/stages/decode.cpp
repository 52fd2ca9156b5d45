#include <granule/plugin.hpp>
#include <granule/video.hpp>

namespace {

struct DecodeOptions {
  granule::plugin::InputFile video;
  bool salvage = false;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("video", video, "Any video file that FFmpeg reads");
    parameters.add("salvage", salvage, "Read what can be read of a damaged video");
  }
};

auto decode(const DecodeOptions& options) {
  return granule::video::source(options.video.path, {.salvage = options.salvage});
}

}  // namespace

GRANULE_EXPORT_STAGE(decode, "Reads the frames and the sound of a video");
