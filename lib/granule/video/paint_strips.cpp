// Paints a picture in vertical strips. A strip's windows move down together, so each step has one
// row enter and one leave, and updates two tables that have a line for each bin of luminance:
//
//   counts[bin][x]  how many pixels of the window around x are in the bin. A pixel belongs to the
//                   windows of consecutive columns, so it is added with one vector of 0s and 1s.
//   sums[bin][x]    the summed colour of the bin's pixels in column x alone.
//
// The fullest bins of many windows are then a vector maximum down the lines of `counts`, and a
// window's colour is the sum of consecutive cells in one line of `sums`.

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <granule/video/painting.hpp>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/video/paint_strips.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::video::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int16_t, std::int32_t, std::size_t, std::uint16_t, std::uint32_t, std::uint64_t,
    std::uint8_t;

constexpr int strip_width = 64;
constexpr int most_lanes = 32;
/// Red, green and blue are summed side by side in one 64-bit word.
constexpr int channel_bits = 21;
constexpr int most_pixels_in_word = ((1 << channel_bits) - 1) / 255;

using Counts = hn::CappedTag<int16_t, most_lanes>;
/// Wider vectors would leave too few in a strip to take turns.
using UpdatedCounts = hn::CappedTag<int16_t, strip_width / 4>;
using Ints = hn::CappedTag<int32_t, most_lanes / 2>;
using Words = hn::CappedTag<uint64_t, most_lanes / 4>;

template <class T>
using Buffer = hwy::AlignedFreeUniquePtr<T[]>;

template <class T>
Buffer<T> allocate(size_t count) {
  Buffer<T> buffer = hwy::AllocateAligned<T>(count);
  if (!buffer) throw std::bad_alloc();
  std::fill_n(buffer.get(), count, T{});
  return buffer;
}

template <class D>
int lanes(D tag) {
  return static_cast<int>(hn::Lanes(tag));
}

constexpr int round_up(int value, int step) { return (value + step - 1) / step * step; }

/// A row of the strip, with a margin of one radius on each side.
struct Row {
  Buffer<uint64_t> colours;
  Buffer<uint16_t> lines;  ///< Each pixel's bin, times the width of the strip.
  int lowest_bin;
  int highest_bin;
};

/// A count is kept as a key: the count, and below it `tie_bits` bits that favour the lower of
/// 2^tie_bits neighbouring bins. One maximum over those bins then finds both count and bin.
template <int tie_bits>
class StripPainter {
 public:
  explicit StripPainter(const Painting& painting)
      : painting_(painting),
        side_(2 * painting.radius + 1),
        span_(strip_width + side_ - 1),
        pitch_(round_up(span_ + 3, 16) + 8),
        outside_bin_(round_up(painting.bin_of_luminance.back() + 1, group)),
        keys_(allocate<int16_t>((outside_bin_ + 1) * strip_width)),
        sums_(allocate<uint64_t>((outside_bin_ + 1) * pitch_)),
        reach_(allocate<int16_t>(side_ + 2 * most_lanes)),
        padded_(allocate<uint8_t>(3 * (span_ + most_lanes))),
        luminances_(allocate<int32_t>(span_ + most_lanes)) {
    std::fill_n(&reach_[lanes(UpdatedCounts{}) - 1], side_, group);
    for (int row = 0; row <= side_; ++row) {
      rows_.push_back(
          {allocate<uint64_t>(span_ + most_lanes), allocate<uint16_t>(span_ + most_lanes)});
    }
  }

  void paint_strip(int left) {
    reset();
    for (int y = 0; y < painting_.height + painting_.radius; ++y) {
      Row& entering = rows_[y % rows_.size()];
      Row& leaving = rows_[(y + 1) % rows_.size()];
      read_row(left, y, entering);
      update_sums(entering, leaving);
      update_counts(entering, leaving);
      if (y < painting_.radius) continue;
      find_fullest_bins(leaving);
      sum_colours();
      write_means(left, y - painting_.radius);
    }
  }

 private:
  static constexpr int group = 1 << tie_bits;
  /// Keys start here, because only signed numbers compare in one instruction everywhere.
  static constexpr int16_t zero_key = INT16_MIN;
  static constexpr int rows_fetched_ahead = 4;

  void reset() {
    for (int bin = 0; bin <= outside_bin_; ++bin) {
      std::fill_n(&keys_[bin * strip_width], strip_width, zero_key + group - 1 - bin % group);
    }
    std::fill_n(sums_.get(), outside_bin_ * pitch_, 0);
    for (Row& row : rows_) make_outside(row);
  }

  /// Pixels beyond the picture go to a bin that never wins, so that borders need no other code.
  void make_outside(Row& row) const {
    std::fill_n(row.lines.get(), span_, outside_bin_ * strip_width);
    row.lowest_bin = outside_bin_;
    row.highest_bin = 0;
  }

  size_t offset_of(int x, int y) const {
    return 3 * (static_cast<size_t>(y) * painting_.width + x);
  }

  /// The processor does not foresee steps of a whole row.
  void prefetch(const uint8_t* picture, int x, int y, int count) const {
    if (y + rows_fetched_ahead >= painting_.height) return;
    const uint8_t* start = picture + offset_of(x, y + rows_fetched_ahead);
    for (int byte = 0; byte < 3 * count; byte += 64) __builtin_prefetch(start + byte);
    __builtin_prefetch(start + 3 * count - 1);
  }

  void read_row(int left, int y, Row& row) {
    int origin = left - painting_.radius;
    int first = std::max(-origin, 0);
    int end = std::min(span_, painting_.width - origin);
    if (y >= painting_.height || end - first < span_) make_outside(row);
    if (y >= painting_.height) return;

    prefetch(painting_.source, origin + first, y, end - first);
    const uint8_t* pixels = painting_.source + offset_of(origin + first, y);
    if (y == painting_.height - 1 || painting_.width < most_lanes) {  // vectors read past the end
      pixels = static_cast<uint8_t*>(std::memcpy(padded_.get(), pixels, 3 * (end - first)));
    }

    const Ints ints;
    const hn::Rebind<uint8_t, Ints> bytes;
    auto darkest = hn::Set(ints, 255);
    auto lightest = hn::Zero(ints);
    for (int x = first; x < end; x += lanes(ints), pixels += 3 * lanes(ints)) {
      hn::Vec<decltype(bytes)> red_bytes, green_bytes, blue_bytes;
      hn::LoadInterleaved3(bytes, pixels, red_bytes, green_bytes, blue_bytes);
      auto red = hn::PromoteTo(ints, red_bytes);
      auto green = hn::PromoteTo(ints, green_bytes);
      auto blue = hn::PromoteTo(ints, blue_bytes);
      hn::StoreInterleaved2(hn::Or(red, hn::ShiftLeft<channel_bits>(green)),
                            hn::ShiftLeft<2 * channel_bits - 32>(blue), ints,
                            reinterpret_cast<int32_t*>(&row.colours[x]));
      auto luminance =
          hn::ShiftRight<weight_bits>(hn::Add(hn::Add(hn::Mul(red, hn::Set(ints, red_weight)),
                                                      hn::Mul(green, hn::Set(ints, green_weight))),
                                              hn::Add(hn::Mul(blue, hn::Set(ints, blue_weight)),
                                                      hn::Set(ints, 1 << (weight_bits - 1)))));
      hn::StoreU(luminance, ints, &luminances_[x]);
      darkest = hn::Min(darkest, luminance);
      lightest = hn::Max(lightest, luminance);
    }
    const uint8_t* HWY_RESTRICT bin_of = painting_.bin_of_luminance.data();
    row.lowest_bin = bin_of[hn::GetLane(hn::MinOfLanes(ints, darkest))];
    row.highest_bin = bin_of[hn::GetLane(hn::MaxOfLanes(ints, lightest))];
    uint16_t* HWY_RESTRICT lines = row.lines.get();
    const int32_t* HWY_RESTRICT luminances = luminances_.get();
    for (int x = first; x < end; ++x) lines[x] = bin_of[luminances[x]] * strip_width;
  }

  void update_sums(const Row& entering, const Row& leaving) {
    uint64_t* HWY_RESTRICT column = sums_.get();
    const size_t pitch = pitch_;
    for (int x = 0, end = span_; x < end; ++x, ++column) {
      column[entering.lines[x] / strip_width * pitch] += entering.colours[x];
      column[leaving.lines[x] / strip_width * pitch] -= leaving.colours[x];
    }
  }

  void update_counts(const Row& entering, const Row& leaving) {
    const UpdatedCounts counts;
    const int reaching = lanes(counts) + side_ - 1;  // how many pixels touch one vector of windows
    const uint16_t* HWY_RESTRICT in = entering.lines.get();
    const uint16_t* HWY_RESTRICT out = leaving.lines.get();
    const int16_t* reach = &reach_[reaching - 1];
    int16_t* keys = keys_.get();
    for (int pixel = 0; pixel < reaching; ++pixel) {
      auto windows = hn::LoadU(counts, reach - pixel);
      // Neighbours often share a bin, and would wait for each other: vectors take turns instead.
#pragma GCC unroll 4
      for (int x = 0; x < strip_width; x += lanes(counts)) {
        int16_t* gains = keys + x + in[x + pixel];
        hn::Store(hn::Add(hn::Load(counts, gains), windows), counts, gains);
        int16_t* loses = keys + x + out[x + pixel];
        hn::Store(hn::Sub(hn::Load(counts, loses), windows), counts, loses);
      }
    }
  }

  void find_fullest_bins(Row& left_behind) {
    left_behind.lowest_bin = outside_bin_;
    left_behind.highest_bin = 0;
    int lowest = outside_bin_;
    int highest = 0;
    for (const Row& row : rows_) {
      lowest = std::min(lowest, row.lowest_bin);
      highest = std::max(highest, row.highest_bin);
    }

    const Counts counts;
    const auto ties = hn::Set(counts, group - 1);
    for (int x = 0; x < strip_width; x += lanes(counts)) {
      auto best_key = hn::Set(counts, zero_key);
      auto best_group = hn::Zero(counts);
      for (int bin = lowest / group * group; bin <= highest; bin += group) {
        const int16_t* keys = &keys_[bin * strip_width + x];
        auto key = hn::Load(counts, keys);
        for (int next = 1; next < group; ++next) {
          key = hn::Max(key, hn::Load(counts, keys + next * strip_width));
        }
        auto fuller = hn::Gt(hn::AndNot(ties, key), best_key);
        best_key = hn::IfThenElse(fuller, key, best_key);
        best_group = hn::IfThenElse(fuller, hn::Set(counts, static_cast<int16_t>(bin)), best_group);
      }
      hn::Store(hn::Or(best_group, hn::AndNot(best_key, ties)), counts, fullest_bins_ + x);
      hn::Store(best_key, counts, fullest_keys_ + x);
    }
  }

  /// Sums each window's columns, in as many pieces as keep a channel from overflowing into the
  /// next.
  void sum_colours() {
    std::fill_n(&channels_[0][0], 3 * strip_width, 0);
    const int most_columns = most_pixels_in_word / side_;
    for (int column = 0; column < side_; column += most_columns) {
      sum_columns(column, std::min(most_columns, side_ - column));
      const Words words;
      const hn::Rebind<uint32_t, Words> halves;
      for (int x = 0; x < strip_width; x += lanes(words)) {
        auto packed = hn::Load(words, packed_sums_ + x);
        for (auto& channel : channels_) {
          auto sum =
              hn::And(hn::TruncateTo(halves, packed), hn::Set(halves, (1 << channel_bits) - 1));
          hn::Store(hn::Add(sum, hn::Load(halves, channel + x)), halves, channel + x);
          packed = hn::ShiftRight<channel_bits>(packed);
        }
      }
    }
  }

  void sum_columns(int first, int count) {
    const hn::CappedTag<uint64_t, 4> words;
    const int last = (count - 1) / lanes(words) * lanes(words);
    const auto in_window = hn::VecFromMask(words, hn::FirstN(words, count - last));
    const uint64_t* sums = &sums_[first];
    const size_t pitch = pitch_;
    for (int x = 0; x < strip_width; x += 4) {
      auto cells = [&](int next) { return sums + fullest_bins_[x + next] * pitch + x + next; };
      const uint64_t *a = cells(0), *b = cells(1), *c = cells(2), *d = cells(3);
      auto sum_a = hn::And(in_window, hn::LoadU(words, a + last));
      auto sum_b = hn::And(in_window, hn::LoadU(words, b + last));
      auto sum_c = hn::And(in_window, hn::LoadU(words, c + last));
      auto sum_d = hn::And(in_window, hn::LoadU(words, d + last));
      for (int column = 0; column < last; column += lanes(words)) {
        sum_a = hn::Add(sum_a, hn::LoadU(words, a + column));
        sum_b = hn::Add(sum_b, hn::LoadU(words, b + column));
        sum_c = hn::Add(sum_c, hn::LoadU(words, c + column));
        sum_d = hn::Add(sum_d, hn::LoadU(words, d + column));
      }
      packed_sums_[x] = hn::GetLane(hn::SumOfLanes(words, sum_a));
      packed_sums_[x + 1] = hn::GetLane(hn::SumOfLanes(words, sum_b));
      packed_sums_[x + 2] = hn::GetLane(hn::SumOfLanes(words, sum_c));
      packed_sums_[x + 3] = hn::GetLane(hn::SumOfLanes(words, sum_d));
    }
  }

  void write_means(int left, int y) {
    const int width = std::min(strip_width, painting_.width - left);
    prefetch(painting_.result, left, y, width);
    uint8_t* result = painting_.result + offset_of(left, y);
    uint8_t* pixels = width == strip_width ? result : padded_.get();

    const Ints ints;
    const hn::Rebind<float, Ints> floats;
    const hn::Rebind<int16_t, Ints> shorts;
    const hn::Rebind<uint8_t, Ints> bytes;
    for (int x = 0; x < width; x += lanes(ints)) {
      auto key = hn::PromoteTo(ints, hn::Load(shorts, fullest_keys_ + x));
      auto count =
          hn::ConvertTo(floats, hn::ShiftRight<tie_bits>(hn::Sub(key, hn::Set(ints, zero_key))));
      auto mean = [&](const uint32_t* channel) HWY_ATTR {
        auto sum = hn::Load(ints, reinterpret_cast<const int32_t*>(channel + x));
        return hn::DemoteTo(bytes, hn::NearestInt(hn::Div(hn::ConvertTo(floats, sum), count)));
      };
      hn::StoreInterleaved3(mean(channels_[0]), mean(channels_[1]), mean(channels_[2]), bytes,
                            pixels + 3 * x);
    }
    if (pixels != result) std::memcpy(result, pixels, 3 * width);
  }

  const Painting& painting_;
  const int side_;   ///< Of a window.
  const int span_;   ///< Of the strip with its margins.
  const int pitch_;  ///< Between the lines of `sums_`.
  const int outside_bin_;
  Buffer<int16_t> keys_;
  Buffer<uint64_t> sums_;
  Buffer<int16_t> reach_;  ///< One count for each of `side_` windows, between zeros.
  Buffer<uint8_t> padded_;
  Buffer<int32_t> luminances_;
  std::vector<Row> rows_;  ///< A ring of the rows in the windows, and the one that leaves them.
  HWY_ALIGN int16_t fullest_bins_[strip_width];
  HWY_ALIGN int16_t fullest_keys_[strip_width];
  HWY_ALIGN uint64_t packed_sums_[strip_width];
  HWY_ALIGN uint32_t channels_[3][strip_width];
};

template <int tie_bits>
void paint_with_tie_bits(const Painting& painting) {
  StripPainter<tie_bits> painter(painting);
  for (int left = 0; left < painting.width; left += strip_width) painter.paint_strip(left);
}

}  // namespace

void paint_in_strips(const Painting& painting) {
  int side = 2 * painting.radius + 1;
  if (side * side < (1 << 13)) return paint_with_tie_bits<3>(painting);
  paint_with_tie_bits<0>(painting);
}

}  // namespace granule::video::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::video::detail {

HWY_EXPORT(paint_in_strips);

void paint_in_strips(const Painting& painting) { HWY_DYNAMIC_DISPATCH(paint_in_strips)(painting); }

}  // namespace granule::video::detail
#endif
