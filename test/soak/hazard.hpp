#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "soak/dice.hpp"

namespace soak {

enum class Fault { none, exception, stop, kill };

struct Injected : std::runtime_error {
  static constexpr const char* text = "injected fault";
  Injected() : runtime_error(text) {}

  /// Whether `error` is one of these, or tells of one.
  static bool caused(const std::exception& error) {
    return std::string_view(error.what()).ends_with(text);
  }
};

/// What befalls this rank in the current run.
struct Hazard {
  Hazard(Fault planned, Dice dice);
  Hazard(const Hazard&) = delete;
  Hazard& operator=(const Hazard&) = delete;
  ~Hazard();

  Fault fault;
  /// The call of `pass` at which the fault strikes.
  int moment;
  std::function<void()> stop;
  std::function<void()> last_words;
  std::atomic<bool> has_struck = false;

  std::atomic<int> calls = 0;
  int calls_between_delays;
  std::atomic<int> delays_left;
  double delay;
};

/// All code that Granule calls back calls this, on any thread. It may delay, or strike.
void pass();

}  // namespace soak
