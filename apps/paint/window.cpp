#include "paint/window.hpp"

#include <SDL.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace app {
namespace {

using granule::video::Frame;

[[noreturn]] void fail(std::string_view why) {
  throw std::runtime_error("cannot show a window: " + std::string(why));
}

template <class T>
T* made(T* object) {
  if (object == nullptr) fail(SDL_GetError());
  return object;
}

bool asks_to_close(const SDL_Event& event) {
  return event.type == SDL_QUIT ||
         (event.type == SDL_KEYDOWN &&
          (event.key.keysym.sym == SDLK_ESCAPE || event.key.keysym.sym == SDLK_q));
}

}  // namespace

Window::Display::Display() {
  auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  const bool chosen = is_set("SDL_VIDEODRIVER");
  if (!chosen && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) fail("there is no display");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");  // Ctrl-C must end the job, not just the window
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) fail(SDL_GetError());
  // If it cannot reach the display, SDL settles for drawing where nobody sees it.
  std::string_view driver = SDL_GetCurrentVideoDriver();
  if (!chosen && (driver == "offscreen" || driver == "dummy")) {
    SDL_Quit();
    fail("the display does not answer");
  }
}

Window::Display::~Display() { SDL_Quit(); }

void Window::Destroy::operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
void Window::Destroy::operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
void Window::Destroy::operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }

Window::Window(std::string title, Pace pace) : title_(std::move(title)), pace_(pace) {}

bool Window::show(const Frame& frame) {
  auto in_clip = [&](std::int64_t ticks) {
    std::chrono::duration<double> seconds(static_cast<double>(ticks) *
                                          frame.clip.time_base.value());
    return std::chrono::duration_cast<Clock::duration>(seconds);
  };
  if (clip_start_) wait_until(*clip_start_ + in_clip(frame.time));
  if (closed_) return false;

  load(granule::video::upright(frame));
  draw();
  // After a stall, go on from here rather than race to catch up.
  auto start = Clock::now() - in_clip(frame.time);
  if (!clip_start_ || start - *clip_start_ > std::chrono::milliseconds(250)) clip_start_ = start;
  last_frame_end_ = *clip_start_ + in_clip(frame.time + frame.duration);
  return true;
}

/// Opens at the frame's own size, or as near to it as fits the screen.
void Window::open(int width, int height) {
  SDL_Rect screen{.w = width, .h = height};
  SDL_GetDisplayUsableBounds(0, &screen);
  double scale = std::min({1.0, 1.0 * screen.w / width, 1.0 * screen.h / height});
  auto scaled = [&](int length) { return std::max(static_cast<int>(length * scale), 1); };
  window_.reset(
      made(SDL_CreateWindow(title_.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                            scaled(width), scaled(height), SDL_WINDOW_RESIZABLE)));
  renderer_.reset(made(SDL_CreateRenderer(window_.get(), -1, 0)));
}

void Window::load(const Frame& frame) {
  double stretched = std::round(frame.width * frame.clip.pixel_aspect.value());
  int shown_width = static_cast<int>(std::clamp(stretched, 1.0, 1e6));
  if (!window_) open(shown_width, frame.height);

  int width = 0, height = 0;
  if (texture_) SDL_QueryTexture(texture_.get(), nullptr, nullptr, &width, &height);
  if (width != frame.width || height != frame.height) {
    texture_.reset(made(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB24,
                                          SDL_TEXTUREACCESS_STREAMING, frame.width, frame.height)));
    SDL_RenderSetLogicalSize(renderer_.get(), shown_width, frame.height);
  }
  if (SDL_UpdateTexture(texture_.get(), nullptr, frame.pixels.data(), 3 * frame.width) != 0) {
    fail(SDL_GetError());
  }
}

void Window::draw() const {
  SDL_RenderClear(renderer_.get());
  SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr);
  SDL_RenderPresent(renderer_.get());
}

/// Answers the user meanwhile, and does so even if there is no time to wait.
void Window::wait_until(Clock::time_point due) {
  while (window_) {
    auto left = std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now()).count();
    int timeout =
        pace_ == Pace::of_video ? static_cast<int>(std::clamp<decltype(left)>(left, 0, 1000)) : 0;
    SDL_Event event;
    if (SDL_WaitEventTimeout(&event, timeout) == 0) {
      if (timeout == 0) return;
    } else if (asks_to_close(event)) {
      close();
    } else if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_EXPOSED) {
      draw();
    }
  }
}

void Window::close() {
  closed_ = true;
  texture_.reset();
  renderer_.reset();
  window_.reset();
}

}  // namespace app
