#pragma once

#include <array>

#include "reproduce/arguments.hpp"
#include "reproduce/trial.hpp"

namespace app::reproduce {

/// A row of the second paper's tables. Times are in seconds.
struct PublishedRow {
  int frames;
  double latency;
  double three_machines;
  double delay;
  double one_machine;
  double speedup_over_three;
};

/// Its tables 1 and 2.
inline constexpr std::array<PublishedRow, 4> published_by_frames{
    {{100, 0, 167.70, 0.208, 457.18, 0.91},
     {200, 0, 317.46, 0.249, 907.05, 0.95},
     {300, 0, 478.26, 0.226, 1355.84, 0.94},
     {500, 0, 792.32, 0.292, 2262.33, 0.95}}};
/// Its table 3.
inline constexpr std::array<PublishedRow, 5> published_by_latency{
    {{100, 0.01, 169.14, 0.29, 457.18, 0.90},
     {100, 0.05, 168.73, 0.25, 457.18, 0.90},
     {100, 0.1, 170.44, 0.27, 457.18, 0.89},
     {100, 0.2, 170.76, 0.34, 457.18, 0.89},
     {100, 0.5, 170.77, 0.66, 457.18, 0.89}}};

/// How many times faster than the paper's the stages and the latencies are.
double time_scale(const Arguments& arguments);

/// The trial that repeats a row, on 1 rank or on 3.
Trial trial_for(const PublishedRow& row, int ranks, const Arguments& arguments);

/// The case that the paper left out. They come by latency: blocking, two buffers, growing window.
std::vector<Trial> long_link_trials(const Arguments& arguments);

}  // namespace app::reproduce
