#pragma once

#include <functional>
#include <granule/core/mpi.hpp>
#include <granule/measure/report.hpp>

namespace app::reproduce {

enum class Problem { integers, sentences, heat, kmeans, word_count, video };

enum class Method {
  published,
  /// The published sort, with insertion sort as its local sort.
  quadratic,
  tuned,
  sample,
  /// The kernel in docs/examples.
  example,
  /// A pipeline with default options.
  window,
  two_buffers,
  blocking,
};

/// One run to make.
struct Trial {
  Problem problem;
  Method method;
  int ranks;
  /// Integers, bytes of text, cells, points or frames.
  std::int64_t size;

  // For video only.
  double stage_time = 0;
  double latency = 0;
  int frame_bytes = 0;

  bool operator==(const Trial&) const = default;
};

struct Result {
  Trial trial;
  /// Of the repeat with the median time. A video has only `all_time`.
  granule::Summary summary;
  double lowest_efficiency = 0;
  double highest_efficiency = 0;
  /// Frames a second, over the second half of a video.
  double steady_rate = 0;
  /// Whether some machine had more of the trial's ranks than cores.
  bool crowded = false;
};

struct Sweep {
  std::vector<Trial> trials;
  int repeats = 1;
  /// Whether sorts cost what they would on the first paper's machines.
  bool on_testbed = false;
  /// The lines to sort, or empty for made-up ones. Only rank 0 needs it.
  std::string text = {};

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & trials & repeats & on_testbed & text;
  }
};

/// Called after each trial.
using Finished = std::function<void(const Trial&)>;

/// The names in CSV files.
const char* name_of(Problem problem);
const char* name_of(Method method);

}  // namespace app::reproduce
