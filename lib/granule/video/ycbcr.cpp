#include <algorithm>
#include <granule/video/ycbcr.hpp>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "granule/video/ycbcr.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace granule::video::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::uint8_t;

using Floats = hn::CappedTag<float, narrowest_planes / 2>;
using Bytes = hn::Rebind<uint8_t, Floats>;
using FloatVector = hn::Vec<Floats>;
using ByteVector = hn::Vec<Bytes>;

HWY_INLINE FloatVector all(float value) { return hn::Set(Floats{}, value); }
HWY_INLINE FloatVector widen(auto integers) {
  return hn::ConvertTo(Floats{}, hn::PromoteTo(hn::RebindToSigned<Floats>{}, integers));
}
HWY_INLINE ByteVector narrow(FloatVector values) {
  return hn::DemoteTo(Bytes{}, hn::NearestInt(values));
}
HWY_INLINE FloatVector load(const uint8_t* row, int x, bool two_bytes) {
  if (!two_bytes) return widen(hn::LoadU(Bytes{}, row + x));
  return widen(hn::LoadU(hn::Rebind<std::uint16_t, Floats>{},
                         reinterpret_cast<const std::uint16_t*>(row) + x));
}
HWY_INLINE FloatVector load(const float* from) { return hn::LoadU(Floats{}, from); }
/// The value `share` of the way from `near` to `far`.
HWY_INLINE FloatVector blend(FloatVector near, FloatVector far, float share) {
  return hn::MulAdd(hn::Sub(far, near), all(share), near);
}

/// Calls `step` with the start of each vector in a row. The last one may overlap its neighbour.
HWY_INLINE void for_each_vector(int width, auto step) {
  const int lanes = static_cast<int>(hn::Lanes(Floats{}));
  for (int x = 0; x < width; x += lanes) step(std::min(x, width - lanes));
}

/// A row of samples whose end ones can be repeated beyond it.
class PaddedRow {
 public:
  explicit PaddedRow(int width) : samples_(width + 2) {}
  float* data() { return samples_.data() + 1; }
  void repeat_ends() {
    samples_.front() = samples_[1];
    samples_.back() = samples_[samples_.size() - 2];
  }

 private:
  std::vector<float> samples_;
};

/// Luma is black + luma_scale × Y, and chroma is grey + its scale × (B − Y) or (R − Y).
struct Levels {
  explicit Levels(const Planes& planes) {
    const auto step = static_cast<float>(1 << (planes.bits - 8));
    const float all_levels = 256 * step - 1;
    const float chroma_scale = (planes.full_range ? all_levels : 224 * step) / 255 / 2;
    black = planes.full_range ? 0 : 16 * step;
    grey = 128 * step;
    luma_scale = (planes.full_range ? all_levels : 219 * step) / 255;
    blue_scale = chroma_scale / (1 - planes.blue_share);
    red_scale = chroma_scale / (1 - planes.red_share);
    green_share = 1 - planes.red_share - planes.blue_share;
  }

  float black, grey, luma_scale, blue_scale, red_scale, green_share;
};

int halved(int size) { return (size + 1) / 2; }

uint8_t* row_of(const Planes& planes, int plane, int y) {
  return planes.data[plane] + y * planes.strides[plane];
}

/// Interpolates a plane of chroma at every pixel of row `y`.
void expand_chroma(const Planes& planes, int plane, int y, PaddedRow& half, float* full) {
  int near = planes.half_height ? y / 2 : y;
  int far = planes.half_height ? std::clamp(near + y % 2 * 2 - 1, 0, halved(planes.height) - 1) : y;
  const uint8_t *near_row = row_of(planes, plane, near), *far_row = row_of(planes, plane, far);
  float* samples = planes.half_width ? half.data() : full;
  const int width = planes.half_width ? halved(planes.width) : planes.width;
  const bool two_bytes = planes.bits > 8;
  for_each_vector(width, [=](int x) HWY_ATTR {
    hn::StoreU(blend(load(near_row, x, two_bytes), load(far_row, x, two_bytes), 0.25F), Floats{},
               samples + x);
  });
  if (!planes.half_width) return;

  half.repeat_ends();
  const float shift = planes.centred_chroma ? 0.25F : 0;
  for_each_vector(width, [=](int x) HWY_ATTR {
    auto here = load(samples + x);
    hn::StoreInterleaved2(blend(here, load(samples + x - 1), shift),
                          blend(here, load(samples + x + 1), 0.5F - shift), Floats{}, full + 2 * x);
  });
}

/// Stores a row of chroma, from its differences from luma at every pixel of one row or two.
void reduce_chroma(const Planes& planes, PaddedRow& upper, const float* lower, float scale,
                   uint8_t* row) {
  float* samples = upper.data();
  auto store = [=](FloatVector difference, int x) HWY_ATTR {
    hn::StoreU(narrow(hn::MulAdd(difference, all(scale), all(128))), Bytes{}, row + x);
  };
  if (!planes.half_width) {
    return for_each_vector(planes.width, [=](int x) HWY_ATTR { store(load(samples + x), x); });
  }
  if (planes.half_height) {
    for (int x = 0; x < planes.width; ++x) samples[x] = (samples[x] + lower[x]) / 2;
  }
  upper.repeat_ends();
  const float reach = planes.centred_chroma ? 0 : 0.5F;
  for_each_vector(halved(planes.width), [=](int x) HWY_ATTR {
    FloatVector before, left, right;
    hn::LoadInterleaved2(Floats{}, samples + 2 * x - 1, before, left);
    hn::LoadInterleaved2(Floats{}, samples + 2 * x, left, right);
    store(blend(left, blend(right, before, reach), 0.5F), x);
  });
}

}  // namespace

void planes_to_rgb(const Planes& planes, uint8_t* rgb) {
  const Levels levels(planes);
  const float red_in_green = -planes.red_share / levels.green_share;
  const float blue_in_green = -planes.blue_share / levels.green_share;
  const bool two_bytes = planes.bits > 8;
  PaddedRow half(halved(planes.width)), blues(planes.width), reds(planes.width);
  float *blue_row = blues.data(), *red_row = reds.data();
  for (int y = 0; y < planes.height; ++y, rgb += 3 * planes.width) {
    expand_chroma(planes, 1, y, half, blue_row);
    expand_chroma(planes, 2, y, half, red_row);
    const uint8_t* luma_row = row_of(planes, 0, y);
    for_each_vector(planes.width, [=](int x) HWY_ATTR {
      auto luma = hn::Mul(hn::Sub(load(luma_row, x, two_bytes), all(levels.black)),
                          all(1 / levels.luma_scale));
      auto blue =
          hn::Mul(hn::Sub(load(blue_row + x), all(levels.grey)), all(1 / levels.blue_scale));
      auto red = hn::Mul(hn::Sub(load(red_row + x), all(levels.grey)), all(1 / levels.red_scale));
      auto green = hn::MulAdd(red, all(red_in_green), hn::MulAdd(blue, all(blue_in_green), luma));
      hn::StoreInterleaved3(narrow(hn::Add(luma, red)), narrow(green), narrow(hn::Add(luma, blue)),
                            Bytes{}, rgb + 3 * x);
    });
  }
}

void rgb_to_planes(const uint8_t* rgb, const Planes& planes) {
  const Levels levels(planes);
  const float red_share = planes.red_share, blue_share = planes.blue_share;
  std::vector<PaddedRow> blues(2, PaddedRow(planes.width)), reds = blues;
  const int rows = planes.half_height ? 2 : 1;
  for (int y = 0; y < planes.height; ++y, rgb += 3 * planes.width) {
    uint8_t* luma_row = row_of(planes, 0, y);
    float *blue_row = blues[y % rows].data(), *red_row = reds[y % rows].data();
    for_each_vector(planes.width, [=](int x) HWY_ATTR {
      ByteVector red, green, blue;
      hn::LoadInterleaved3(Bytes{}, rgb + 3 * x, red, green, blue);
      auto luma = hn::MulAdd(
          widen(red), all(red_share),
          hn::MulAdd(widen(blue), all(blue_share), hn::Mul(widen(green), all(levels.green_share))));
      hn::StoreU(narrow(hn::MulAdd(luma, all(levels.luma_scale), all(levels.black))), Bytes{},
                 luma_row + x);
      hn::StoreU(hn::Sub(widen(blue), luma), Floats{}, blue_row + x);
      hn::StoreU(hn::Sub(widen(red), luma), Floats{}, red_row + x);
    });
    if (y % rows != rows - 1 && y != planes.height - 1) continue;
    reduce_chroma(planes, blues[0], blue_row, levels.blue_scale, row_of(planes, 1, y / rows));
    reduce_chroma(planes, reds[0], red_row, levels.red_scale, row_of(planes, 2, y / rows));
  }
}

}  // namespace granule::video::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace granule::video::detail {

HWY_EXPORT(planes_to_rgb);
HWY_EXPORT(rgb_to_planes);

void planes_to_rgb(const Planes& planes, std::uint8_t* rgb) {
  HWY_DYNAMIC_DISPATCH(planes_to_rgb)(planes, rgb);
}

void rgb_to_planes(const std::uint8_t* rgb, const Planes& planes) {
  HWY_DYNAMIC_DISPATCH(rgb_to_planes)(rgb, planes);
}

}  // namespace granule::video::detail
#endif
