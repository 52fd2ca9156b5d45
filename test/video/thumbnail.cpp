#include <fstream>
#include <granule/video/thumbnail.hpp>

#include "video/media.hpp"

namespace {

/// Red on the left, and blue on the right.
test::Frame two_halves(int width, int height) {
  test::Frame frame{width, height, std::vector<std::uint8_t>(3 * width * height)};
  for (int at = 0; at < width * height; ++at)
    frame.pixels[3 * at + (at % width < width / 2 ? 0 : 2)] = 255;
  return frame;
}

test::Frame decoded_thumbnail(const test::Frame& frame, int longest_side) {
  test::Folder folder;
  std::ofstream(folder / "small.jpg") << granule::video::thumbnail(frame, longest_side);
  return test::read_all(folder / "small.jpg").at(0);
}

}  // namespace

TEST_CASE("a thumbnail is as a player shows the frame, and never larger") {
  test::Frame frame = two_halves(301, 100);
  frame.clip.rotation = 90;
  test::Frame small = decoded_thumbnail(frame, 150);
  CHECK(std::pair(small.width, small.height) == std::pair(50, 150));
  CHECK(small.pixels.front() > 245);
  CHECK(small.pixels.back() > 245);

  frame = two_halves(40, 30);
  CHECK(decoded_thumbnail(frame, 640).width == 40);
  frame.clip.pixel_aspect = {2, 1};
  CHECK(decoded_thumbnail(frame, 640).width == 80);
  CHECK(decoded_thumbnail(two_halves(2000, 1), 16).height == 1);
  CHECK_THROWS_AS(granule::video::thumbnail({}), granule::Error);
}
