// Usage: sample OUT
//
// Draws the sample video: balloons over a mountain lake at sunset. Each part of the scene is drawn
// once, as a layer, and a frame only slides the layers over each other.

#include <algorithm>
#include <cmath>
#include <granule/video/writer.hpp>

#include "common/command.hpp"

namespace {

using granule::video::Frame;

constexpr int width = 854;
constexpr int height = 480;
constexpr int shore = 318;
constexpr int frame_count = 250;

struct Colour {
  float red, green, blue;
  float opacity = 1;
};

float unit(float value) { return std::clamp(value, 0.0F, 1.0F); }

Colour mix(Colour from, Colour to, float share) {
  auto part = [&](float a, float b) { return a + (b - a) * unit(share); };
  return {part(from.red, to.red), part(from.green, to.green), part(from.blue, to.blue),
          part(from.opacity, to.opacity)};
}

/// Smooth, from 0 to 1, with features one unit wide.
float noise(float x, float y) {
  auto corner = [&](int right, int down) {
    auto hash = static_cast<std::uint32_t>(static_cast<int>(x) + right) * 0x9E3779B1U ^
                static_cast<std::uint32_t>(static_cast<int>(y) + down) * 0x85EBCA77U;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    return static_cast<float>((hash ^ hash >> 13) & 0xFFFF) / 0xFFFF;
  };
  auto ease = [](float value) {
    float part = value - std::floor(value);
    return part * part * (3 - 2 * part);
  };
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), ease(x)),
                   std::lerp(corner(0, 1), corner(1, 1), ease(x)), ease(y));
}

/// The same with ever finer detail.
float rough(float x, float y) {
  float sum = 0;
  for (int octave = 0; octave < 5; ++octave) {
    auto scale = static_cast<float>(1 << octave);
    sum += noise(x * scale + 7, y * scale + 3) / scale;
  }
  return sum * 16 / 31;
}

/// A picture that starts at (`left`, `top`), and moves by so many pixels in each frame.
struct Layer {
  Layer(int layer_width, int layer_height, auto colour_at) : columns(layer_width) {
    for (int y = 0; y < layer_height; ++y) {
      for (int x = 0; x < columns; ++x) {
        pixels.push_back(colour_at(static_cast<float>(x), static_cast<float>(y)));
      }
    }
  }

  Layer moving(int from_left, int from_top, double right, double down = 0) && {
    left = from_left, top = from_top, speed_right = right, speed_down = down;
    return std::move(*this);
  }

  void draw_on(Frame& frame) const {
    int x0 = left + static_cast<int>(speed_right * static_cast<double>(frame.time));
    int y0 = top + static_cast<int>(speed_down * static_cast<double>(frame.time));
    int rows = static_cast<int>(pixels.size()) / columns;
    for (int y = std::max(y0, 0); y < std::min(y0 + rows, shore); ++y) {
      for (int x = std::max(x0, 0); x < std::min(x0 + columns, width); ++x) {
        const Colour& colour = pixels[(y - y0) * columns + x - x0];
        if (colour.opacity == 0) continue;
        std::uint8_t* pixel = &frame.pixels[3 * (y * width + x)];
        for (float value : {colour.red, colour.green, colour.blue}) {
          float under = *pixel;
          *pixel++ = static_cast<std::uint8_t>(under + (value - under) * colour.opacity);
        }
      }
    }
  }

  int columns;
  std::vector<Colour> pixels;
  int left = 0, top = 0;
  double speed_right = 0, speed_down = 0;
};

Layer sky() {
  return {width + 130, shore, [](float x, float y) {
            Colour colour = y < 130 ? mix({36, 62, 140}, {204, 112, 140}, y / 130)
                                    : mix({204, 112, 140}, {255, 196, 96}, (y - 130) / 90);
            float from_sun = std::hypot(x - 590, y - 150);
            colour = mix(colour, {255, 226, 150}, std::exp(-from_sun / 95));
            colour = mix(colour, {255, 250, 225}, (30 - from_sun) / 3);
            float cloud = rough(x / 150 + y / 200, y / 38);
            float cloud_below = rough(x / 150 + y / 200, y / 38 + 0.16F);
            Colour lit = mix({140, 92, 144}, {255, 200, 156}, 0.45F + (cloud - cloud_below) * 6);
            return mix(colour, lit, unit((cloud - 0.5F) * 7) * unit(from_sun / 110));
          }};
}

Layer mountains(float tallest, float seed, Colour lit, Colour shaded) {
  return {width + 500, static_cast<int>(tallest), [=](float x, float y) {
            float ridge = tallest * unit(1.5F * rough(x / 190, seed) - 0.3F);
            float slope = rough((x + 0.7F * y) / 34, y / 46 + seed);
            Colour colour = mix(shaded, lit, (slope - 0.35F) * 3);
            colour = mix(colour, {236, 158, 130}, y / 540);
            colour.opacity = unit(y - ridge);
            return colour;
          }};
}

Layer balloon(float radius, Colour stripe, Colour other_stripe) {
  return {static_cast<int>(2 * radius) + 1, static_cast<int>(3 * radius), [=](float x, float y) {
            float across = x / radius - 1, down = y / radius - 1;
            if (down > 1.52F)
              return Colour{70, 42, 30, std::abs(across) < 0.14F && down < 1.76F ? 1.F : 0};
            if (down > 1.32F)
              return Colour{50, 36, 36, unit(1 - std::abs(std::abs(across) - 0.14F) * radius)};
            float half = down < 0.5F ? std::sqrt(1 - down * down) : 0.866F - (down - 0.5F) * 0.82F;
            float angle = std::asin(std::clamp(across / (half + 1e-3F), -1.0F, 1.0F));
            Colour colour = std::cos(angle * 7) > 0 ? stripe : other_stripe;
            colour = mix(colour, {50, 28, 70}, 0.25F - 0.3F * angle + 0.12F * down);
            colour.opacity = unit((half - std::abs(across)) * radius);
            return colour;
          }};
}

/// Mirrors what is above the shore, rippled and darker.
void draw_lake(Frame& frame) {
  float time = static_cast<float>(frame.time) / 25;
  for (int y = shore; y < height; ++y) {
    auto depth = static_cast<float>(y - shore);
    float phase = 900 / (depth + 14) + 3 * time;
    int brightness = static_cast<int>(215 - 0.4F * depth + 12 * std::sin(1.7F * phase));
    for (int x = 0; x < width; x += 2) {
      float wave = std::abs(std::fmod(phase + static_cast<float>(x) / (30 + depth), 2.0F) - 1);
      int row = shore - 1 - static_cast<int>(depth * (1.5F + 0.12F * wave));
      int column = std::min(x + static_cast<int>(wave * depth / 16), width - 2);
      const std::uint8_t* mirrored = &frame.pixels[3 * (row * width + column)];
      for (int part = 0; part < 6; ++part) {
        int tint = part % 3 == 2 ? 24 : 4;
        frame.pixels[3 * (y * width + x) + part] = mirrored[part] * brightness / 256 + tint;
      }
    }
  }
}

void draw_video(const std::string& path) {
  const std::vector<Layer> layers{
      sky().moving(0, 0, -0.5),
      mountains(200, 2, {196, 126, 150}, {104, 84, 144}).moving(0, shore - 200, -1),
      balloon(17, {250, 220, 90}, {40, 150, 150}).moving(690, 130, -0.5, -0.25),
      mountains(125, 9, {110, 84, 126}, {48, 52, 104}).moving(0, shore - 125, -1.5),
      mountains(52, 17, {62, 92, 70}, {16, 36, 52}).moving(0, shore - 52, -2),
      balloon(28, {250, 245, 230}, {40, 100, 200}).moving(380, 150, 0.25, -0.5),
      balloon(54, {232, 54, 48}, {255, 204, 72}).moving(70, 140, 1, -0.5)};
  granule::video::Writer writer(path);
  for (int index = 0; index < frame_count; ++index) {
    Frame frame{width, height, std::vector<std::uint8_t>(3 * width * height), index};
    for (const Layer& layer : layers) layer.draw_on(frame);
    draw_lake(frame);
    writer.write(std::move(frame));
  }
  writer.finish();
}

}  // namespace

int main(int argc, char** argv) {
  return app::run_command("sample", [&] {
    if (argc != 2) throw std::invalid_argument("name the video to write");
    draw_video(argv[1]);
    return 0;
  });
}
