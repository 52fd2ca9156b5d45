#pragma once

#include <chrono>
#include <granule/video/frame.hpp>
#include <memory>
#include <optional>
#include <string>

struct SDL_Renderer;
struct SDL_Texture;
struct SDL_Window;

namespace app {

/// Displays frames, upright and in their true shape. It opens with the first of them.
class Window {
 public:
  /// Whether a frame waits until it is due, or is shown at once.
  enum class Pace { of_video, of_arrival };

  /// Throws if there is no display.
  Window(std::string title, Pace pace);

  /// Returns false, and shows nothing, once the user has closed the window.
  bool show(const granule::video::Frame& frame);
  /// At the video's pace, leaves the last frame up for as long as it lasts.
  void finish() { wait_until(last_frame_end_); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Display {
    Display();
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();
  };
  struct Destroy {
    void operator()(SDL_Window* window) const;
    void operator()(SDL_Renderer* renderer) const;
    void operator()(SDL_Texture* texture) const;
  };

  void open(int width, int height);
  void load(const granule::video::Frame& frame);
  void draw() const;
  void wait_until(Clock::time_point due);
  void close();

  std::string title_;
  Pace pace_;
  bool closed_ = false;
  std::optional<Clock::time_point> clip_start_;
  Clock::time_point last_frame_end_;
  Display display_;
  std::unique_ptr<SDL_Window, Destroy> window_;
  std::unique_ptr<SDL_Renderer, Destroy> renderer_;
  std::unique_ptr<SDL_Texture, Destroy> texture_;
};

}  // namespace app
