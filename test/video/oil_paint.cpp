#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <granule/video/oil_paint.hpp>
#include <random>

#include "video/media.hpp"

namespace {

using granule::video::Frame;
using granule::video::OilPaint;

/// The filter's definition, one window at a time.
Frame paint_plainly(const Frame& frame, int radius, int ratio) {
  std::vector<long> bins;
  for (auto rgb = frame.pixels.begin(); rgb != frame.pixels.end(); rgb += 3) {
    int luminance = (9798 * rgb[0] + 19235 * rgb[1] + 3735 * rgb[2] + 16384) >> 15;
    bins.push_back(std::lrint(luminance * (1.0 / ratio)));
  }
  Frame painted = frame;
  for (int centre = 0; centre < std::ssize(bins); ++centre) {
    int x = centre % frame.width, y = centre / frame.width;
    auto for_each_neighbour = [&](auto visit) {
      for (int v = std::max(y - radius, 0); v < std::min(y + radius + 1, frame.height); ++v) {
        for (int u = std::max(x - radius, 0); u < std::min(x + radius + 1, frame.width); ++u) {
          visit(v * frame.width + u);
        }
      }
    };
    std::array<int, 256> counts{};
    for_each_neighbour([&](int at) { ++counts[bins[at]]; });
    long fullest = std::ranges::max_element(counts) - counts.begin();
    std::array<double, 3> sums{};
    for_each_neighbour([&](int at) {
      for (int c = 0; c < 3 && bins[at] == fullest; ++c) sums[c] += frame.pixels[3 * at + c];
    });
    for (int c = 0; c < 3; ++c) {
      painted.pixels[3 * centre + c] =
          static_cast<std::uint8_t>(std::lrint(sums[c] / counts[fullest]));
    }
  }
  return painted;
}

/// Noise from `darkest` to `lightest`. A narrow range fills few bins, and a wide one makes ties.
Frame noise(int width, int height, int darkest = 0, int lightest = 255) {
  std::mt19937 random(width * 1000 + height);
  Frame frame;
  frame.resize(width, height);
  for (auto& value : frame.pixels) value = darkest + random() % (lightest - darkest + 1);
  return frame;
}

void check_against_definition(const Frame& frame, int radius, int ratio) {
  CAPTURE(frame.width, frame.height, radius, ratio);
  Frame expected = paint_plainly(frame, radius, ratio);
  test::on_every_target([&] { REQUIRE(bool(OilPaint(radius, ratio)(frame) == expected)); });
}

}  // namespace

TEST_CASE("oil paint takes the lowest of the fullest bins, and rounds halves to even") {
  Frame frame{.width = 4, .height = 1, .pixels{10, 10, 10, 11, 13, 11, 200, 200, 200, 90, 90, 90}};
  CHECK(OilPaint(1, 50)(frame).pixels ==
        std::vector<std::uint8_t>{10, 12, 10, 10, 12, 10, 11, 13, 11, 90, 90, 90});
}

TEST_CASE("oil paint follows its definition at every ratio") {
  Frame frame = noise(67, 12);
  for (int level = 0; level < 256; ++level) std::fill_n(&frame.pixels[6 * level], 3, level);
  for (int ratio = 1; ratio <= 127; ++ratio) check_against_definition(frame, 1 + ratio % 3, ratio);
}

TEST_CASE("oil paint follows its definition at every radius") {
  Frame wide = noise(140, 3), tall = noise(3, 140);
  for (int radius = 1; radius <= 130; ++radius) {
    check_against_definition(radius % 2 == 0 ? wide : tall, radius, 1 + radius % 5 * 9);
  }
  for (int radius = 1; radius <= 12; ++radius) {
    check_against_definition(noise(133, 29, 0, 20 * radius), radius, 1);
  }
  Frame small = noise(9, 5);
  CHECK(OilPaint(INT_MAX, 7)(small) == paint_plainly(small, 9, 7));
}

TEST_CASE("oil paint follows its definition at every size") {
  for (int width : {1, 2, 15, 31, 32, 33, 63, 64, 65, 128, 129, 200}) {
    for (int height : {1, 2, 7}) check_against_definition(noise(width, height), 3, 20);
  }
  CHECK(OilPaint()(Frame{}) == Frame{});
}

TEST_CASE("oil paint does not overflow when a large window falls into one bright bin") {
  for (int radius : {44, 45}) check_against_definition(noise(93, 93, 253, 255), radius, 127);
  for (int radius : {127, 128}) {
    Frame white = noise(256, 256, 255, 255);
    CHECK(bool(OilPaint(radius, 1)(white) == white));
  }
}

TEST_CASE("oil paint changes nothing but the pixels") {
  Frame frame = noise(8, 8);
  frame.time = 7;
  frame.clip.rotation = 90;
  frame.sound.push_back({.data = {1, 2, 3}});
  Frame painted = OilPaint()(frame);
  CHECK(painted.pixels != frame.pixels);
  painted.pixels = frame.pixels;
  CHECK(painted == frame);
}

TEST_CASE("oil paint refuses what OpenCV refuses, and a frame of the wrong size") {
  CHECK_THROWS_WITH(OilPaint(0, 1), test::contains("radius must be at least 1"));
  CHECK_THROWS_WITH(OilPaint(1, 0), test::contains("ratio must be from 1 to 127"));
  CHECK_THROWS_WITH(OilPaint(1, 128), test::contains("not 128"));
  CHECK_THROWS_WITH(OilPaint()(Frame{.width = 4, .height = 4}),
                    test::contains("4x4 cannot have 0"));
}
