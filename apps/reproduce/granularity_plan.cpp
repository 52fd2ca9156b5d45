#include <algorithm>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/small_file.hpp"
#include "reproduce/papers.hpp"

namespace app::reproduce {
namespace {

using Numbers = std::vector<int>;

constexpr std::size_t largest_input_megabytes = 1000;

Numbers chosen_or(const Numbers& chosen, const Numbers& usual) {
  return chosen.empty() ? usual : chosen;
}

Numbers agent_counts(const Arguments& arguments, int real_ranks) {
  Numbers counts = chosen_or(arguments.agents,
                             arguments.quick ? Numbers{8, 16, 28} : Numbers{8, 12, 16, 20, 24, 28});
  if (arguments.simulate || counts.back() < real_ranks) return counts;
  if (!arguments.agents.empty() || real_ranks < 2) {
    throw UsageError(fmt::format("the agents and their host need {} ranks, but mpirun started {}",
                                 arguments.agents.empty() ? 2 : counts.back() + 1, real_ranks));
  }
  // Too few for the paper's range, so as many even steps up to what there is.
  int steps = std::min(real_ranks - 1, static_cast<int>(counts.size()));
  counts.resize(steps);
  for (int step = 0; step < steps; ++step) counts[step] = (real_ranks - 1) * (step + 1) / steps;
  return counts;
}

std::string read_text(const std::string& path) {
  std::string text = read_whole_file(path, largest_input_megabytes);
  if (text.find_first_not_of("\r\n") == std::string::npos) {
    throw std::runtime_error(granule::files::in_quotes(path) + " has no lines to sort");
  }
  return text;
}

}  // namespace

Sweep plan_granularity(const Arguments& arguments, int real_ranks) {
  const bool quick = arguments.quick;
  const Numbers agents = agent_counts(arguments, real_ranks);
  Sweep sweep{.repeats = arguments.repeats > 0 ? arguments.repeats : quick ? 3 : 5};
  if (arguments.simulate) sweep.repeats = 1;
  if (!arguments.input_path.empty() && speaks_for_job())
    sweep.text = read_text(arguments.input_path);
  auto add = [&](Problem problem, Method method, const Numbers& sizes) {
    for (int size : sizes) {
      for (int count : agents) sweep.trials.push_back({problem, method, count + 1, size});
    }
  };

  Numbers integers =
      chosen_or(arguments.sizes, quick ? Numbers{5000, 20'000}
                                       : Numbers{5000, 10'000, 15'000, 20'000, 25'000, 30'000,
                                                 35'000, 40'000, 45'000, 50'000});
  Numbers bytes = chosen_or(
      arguments.text_sizes,
      quick ? Numbers{200'000, 1'000'000}
            : Numbers{1'000'000, 2'000'000, 3'000'000, 10'000'000, 20'000'000, 42'000'000});
  for (Method method : {Method::published, Method::tuned, Method::sample}) {
    add(Problem::integers, method, integers);
    add(Problem::sentences, method, bytes);
  }
  if (arguments.simulate && arguments.platform_path.empty()) {
    constexpr int most_for_insertion_sort = 200'000;
    std::erase_if(integers, [](int size) { return size > most_for_insertion_sort; });
    add(Problem::integers, Method::quadratic, integers);
  }
  // Each input is then made only once.
  std::ranges::sort(sweep.trials, {}, [](const Trial& trial) {
    return std::tuple(trial.problem, trial.size, trial.method, trial.ranks);
  });
  add(Problem::heat, Method::example, {quick ? 64 * 64 : 256 * 256});
  add(Problem::kmeans, Method::example, {quick ? 5000 : 50'000});
  add(Problem::word_count, Method::example, {quick ? 50'000 : 1'000'000});
  return sweep;
}

}  // namespace app::reproduce
