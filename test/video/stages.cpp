#include <granule/core.hpp>
#include <granule/video.hpp>

#include "video/media.hpp"

namespace {

namespace stream = granule::stream;
namespace video = granule::video;
using namespace test;

/// Every rank has a folder of its own, as if on a host of its own. The last has the input
/// too, to check the output.
struct Hosts {
  Hosts() {
    if (granule::rank_in(MPI_COMM_WORLD) == 0 || is_last) ffmpeg(moving_colours + tone + input);
  }

  bool is_last = granule::rank_in(MPI_COMM_WORLD) == granule::size_of(MPI_COMM_WORLD) - 1;
  Folder folder;
  std::string input = folder / "in.nut", output = folder / "out.mp4";
};

}  // namespace

TEST_CASE_METHOD(Hosts, "a pipeline writes what a reader, the filter and a writer do") {
  video::OilPaint paint(3, 9);
  auto report =
      (video::source(input) | stream::map(paint) | video::sink(output)).run(MPI_COMM_WORLD);
  CHECK(report.items == 10);
  REQUIRE(std::filesystem::exists(output) == is_last);
  if (!is_last) return;
  auto frames = read_all(input);
  std::ranges::transform(frames, frames.begin(), paint);
  CHECK(bool(contents(output) == contents(write_all(frames, folder / "expected.mp4"))));
}

TEST_CASE_METHOD(Hosts, "an error after the last frame still leaves no file") {
  auto fail_at_end = [](stream::Input<Frame>& in, stream::Output<Frame>& out) {
    while (auto frame = in.read()) out.write(std::move(*frame));
    throw std::runtime_error("out of paint");
  };
  auto pipeline = video::source(input) | stream::stage(fail_at_end) | video::sink(output);
  CHECK_THROWS_WITH(pipeline.run(MPI_COMM_WORLD), "out of paint");
  CHECK_FALSE(std::filesystem::exists(output));
}

TEST_CASE_METHOD(Hosts, "a stage that stops early gives a shorter video") {
  auto first_three = [](stream::Input<Frame>& in, stream::Output<Frame>& out) {
    for (int count = 0; count < 3; ++count) out.write(in.read().value());
  };
  (video::source(input) | stream::stage(first_three) | video::sink(output)).run(MPI_COMM_WORLD);
  if (is_last) CHECK(probe(output, "v", "stream=nb_frames") == "3");
}
