#include <granule/model.hpp>

#include "reproduce/inputs.hpp"
#include "reproduce/trials.hpp"

namespace app::reproduce {
namespace {

class Runner {
 public:
  explicit Runner(const Sweep& sweep) : sweep_(sweep) {}

  Result run(const Trial& trial, MPI_Comm comm) {
    std::vector<Result> repeats(sweep_.repeats);
    for (Result& repeat : repeats) repeat = run_once(trial, comm);
    std::ranges::sort(repeats, {}, [](const Result& repeat) { return repeat.summary.all_time; });
    auto [lowest, highest] = std::ranges::minmax(
        repeats, {}, [](const Result& repeat) { return repeat.summary.efficiency(); });
    Result median = repeats[repeats.size() / 2];
    median.lowest_efficiency = lowest.summary.efficiency();
    median.highest_efficiency = highest.summary.efficiency();
    median.crowded = ranks_outnumber_cores(comm);
    return median;
  }

 private:
  Result run_once(const Trial& trial, MPI_Comm comm) {
    if (trial.problem == Problem::video) return run_video(trial, comm);
    if (trial.method == Method::example) return {trial, run_example(trial, sweep_, comm)};
    // The host may run out of memory, and the agents must then hear of it.
    auto on_host = [&](auto make) {
      return granule::collectively(
          comm, [&](granule::Group& ranks) { return make(ranks.rank() == 0 ? trial.size : 0); });
    };
    if (trial.problem == Problem::integers)
      return {trial, sort_here(on_host(random_integers), trial.method, sweep_, comm)};
    auto text = [&](std::int64_t size) {
      if (std::exchange(text_size_, size) != size) text_ = sentences(size, sweep_.text);
      return text_;
    };
    return {trial, sort_here(on_host(text), trial.method, sweep_, comm)};
  }

  const Sweep& sweep_;
  std::vector<std::string> text_;
  std::int64_t text_size_ = 0;
};

}  // namespace

std::vector<Result> run_sweep(const Sweep& sweep, const Finished& finished) {
  Runner runner(sweep);
  std::vector<Result> results;
  for (const Trial& trial : sweep.trials) {
    // Ranks that sit a trial out sleep at the end of this call, and learn there of its errors.
    granule::collectively(MPI_COMM_WORLD, [&](granule::Group& all) {
      MPI_Comm comm = MPI_COMM_NULL;
      MPI_Comm_split(MPI_COMM_WORLD, all.rank() < trial.ranks ? 0 : MPI_UNDEFINED, 0, &comm);
      if (comm == MPI_COMM_NULL) return;
      results.push_back(runner.run(trial, comm));
      MPI_Comm_free(&comm);
    });
    finished(trial);
  }
  return results;
}

}  // namespace app::reproduce
