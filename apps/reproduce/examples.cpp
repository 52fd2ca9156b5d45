#include <fmt/format.h>
#include <fmt/ranges.h>

#include "heat.hpp"
#include "kmeans.hpp"
#include "reproduce/inputs.hpp"
#include "reproduce/trials.hpp"
#include "word_count.hpp"

namespace app::reproduce {

granule::Summary run_example(const Trial& trial, const Sweep& sweep, MPI_Comm comm) {
  bool is_host = granule::rank_in(comm) == 0;
  granule::RunOptions options{.dedicated_host = true};

  if (trial.problem == Problem::heat) {
    auto side = static_cast<std::size_t>(std::sqrt(trial.size));
    const heat::Parameters parameters{side, side, 100};
    options.unit = side;
    auto kernel = [&](granule::Agent& agent, std::span<const double> rows) {
      return heat::diffuse(agent, rows, parameters);
    };
    return granule::run(comm, heat::plate_with_hot_stripe(parameters), kernel, options).report;
  }

  if (trial.problem == Problem::kmeans) {
    std::vector<kmeans::Point> centres = kmeans::clouds(3);
    auto kernel = [&](granule::Agent& agent, const std::vector<kmeans::Point>& points) {
      return kmeans::cluster(agent, points, centres);
    };
    return granule::run(comm, kmeans::clouds(is_host ? static_cast<int>(trial.size) : 0), kernel,
                        options)
        .report;
  }

  std::string text =
      fmt::to_string(fmt::join(sentences(is_host ? trial.size : 0, sweep.text), "\n"));
  return granule::run(comm, text, word_count::cut, word_count::count, word_count::join, options)
      .report;
}

}  // namespace app::reproduce
