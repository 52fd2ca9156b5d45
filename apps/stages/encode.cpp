#include <granule/plugin.hpp>
#include <granule/video.hpp>

namespace {

struct EncodeOptions {
  granule::plugin::OutputFile file{"painted.mp4"};
  std::string codec;

  void declare(granule::plugin::Parameters& parameters) {
    parameters.add("file", file, "Its extension chooses the format; frame%04d.png makes pictures");
    parameters.add("codec", codec, "FFmpeg's video encoder, if not the format's usual one");
  }
};

auto encode(const EncodeOptions& options) {
  return granule::video::sink(options.file.path, {.codec = options.codec});
}

}  // namespace

GRANULE_EXPORT_STAGE(encode, "Writes frames and their sound to a video file");
