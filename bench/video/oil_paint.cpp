// Times the oil-paint filter against OpenCV's on one thread, and checks that they agree bit for
// bit. It reads the pictures that `run` makes, from the current folder.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <granule/video/oil_paint.hpp>
#include <granule/video/reader.hpp>
#include <opencv2/xphoto/oilpainting.hpp>
#include <stdexcept>

#include "support/compare.hpp"

namespace {

using granule::video::Frame;
using granule::video::OilPaint;

constexpr std::int64_t best_vectors = 0;

Frame load(const std::string& name) { return granule::video::Reader(name + ".png").read().value(); }

cv::Mat as_bgr(Frame frame) {
  for (auto rgb = frame.pixels.begin(); rgb != frame.pixels.end(); rgb += 3)
    std::swap(rgb[0], rgb[2]);
  return cv::Mat(frame.height, frame.width, CV_8UC3, frame.pixels.data()).clone();
}

void expect_equal(const Frame& ours, const cv::Mat& theirs, int radius, int ratio) {
  if (cv::norm(as_bgr(ours), theirs, cv::NORM_INF) == 0) return;
  throw std::runtime_error(fmt::format("OpenCV differs at radius {} and ratio {}", radius, ratio));
}

void time_filter(benchmark::State& state, const Frame& picture, int radius, int ratio) {
  const cv::Mat bgr = as_bgr(picture);
  cv::Mat theirs;
  Frame ours;
  auto granule_with = [&](const char* name, std::int64_t vectors) {
    return bench::Contender{.name = name,
                            .run = [&] { ours = OilPaint(radius, ratio)(std::move(ours)); },
                            .prepare =
                                [&, vectors] {
                                  hwy::SetSupportedTargetsForTest(vectors);
                                  ours = picture;
                                }};
  };
  std::vector contenders{granule_with("granule", best_vectors),
                         {.name = "opencv",
                          .run = [&] { cv::xphoto::oilPainting(bgr, theirs, radius, ratio); },
                          .check = [&] { expect_equal(ours, theirs, radius, ratio); }}};
  hwy::SetSupportedTargetsForTest(best_vectors);
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) {
    contenders.push_back(granule_with("granule_avx2", HWY_AVX2));
  }
  bench::compare(state, contenders);
}

/// Every ratio, every radius up to where the method changes, and some so large that OpenCV's sums
/// round, each with every set of vector instructions that this processor has.
void check_exactness(benchmark::State& state) {
  const Frame photo = load("small"), bright = load("bright");
  auto check = [&](const Frame& picture, int radius, int ratio) {
    cv::Mat theirs;
    cv::xphoto::oilPainting(as_bgr(picture), theirs, radius, ratio);
    hwy::SetSupportedTargetsForTest(best_vectors);
    for (std::int64_t vectors : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(vectors);
      expect_equal(OilPaint(radius, ratio)(picture), theirs, radius, ratio);
      ++state.counters["equal_pictures"];
    }
  };
  while (state.KeepRunning()) {
    for (int ratio = 1; ratio <= OilPaint::largest_ratio; ++ratio)
      check(photo, 1 + ratio % 10, ratio);
    for (int radius = 1; radius <= 130; ++radius) check(photo, radius, 1 + radius * 7 % 127);
    for (int radius : {127, 128, 140, 1000}) check(bright, radius, OilPaint::largest_ratio);
  }
}

}  // namespace

void bench::add_cases() {
  cv::setNumThreads(0);
  for (std::string size : {"480p", "1080p"}) {
    // A ratio of 1 on a detailed picture fills the most bins, which is Granule's worst case.
    for (auto [subject, ratio] : {std::pair("video", OilPaint::default_ratio), {"photo", 1}}) {
      for (int radius : {2, 4, 7, 10}) {
        add_case(fmt::format("{}/{}/ratio:{}/radius:{}", size, subject, ratio, radius), 5,
                 [=, name = subject + size, shade = ratio](benchmark::State& state) {
                   time_filter(state, load(name), radius, shade);
                 });
      }
    }
  }
  benchmark::RegisterBenchmark("exactness", check_exactness)
      ->Iterations(1)
      ->Unit(benchmark::kSecond);
}
