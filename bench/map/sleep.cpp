// Usage: sleep multiple|single ITEMS SECONDS even|heavy [SLOW-RANK]
//
// Maps items that sleep, at that MPI thread level, and prints the fraction of the ideal rate. The
// slow rank sleeps five times as long.

#include <granule/model.hpp>

#include "costs.hpp"

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv, argv + argc);
  int level = arguments.at(1) == "single" ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE;
  MPI_Init_thread(&argc, &argv, level, &level);
  int rank = granule::rank_in(MPI_COMM_WORLD);
  int slow_rank = arguments.size() > 5 ? std::stoi(arguments[5]) : granule::nobody;
  std::vector<double> items;
  if (rank == 0) {
    items = bench::costs(std::stoul(arguments.at(2)), std::stod(arguments.at(3)),
                         arguments.at(4) == "heavy", 1);
  }

  auto [results, report] = granule::map(MPI_COMM_WORLD, items, [&](double seconds) {
    granule::platform::sleep_for(rank == slow_rank ? 5 * seconds : seconds);
    return seconds;
  });

  if (rank == 0) {
    double speed = report.ranks - (slow_rank == granule::nobody ? 0 : 0.8);
    double ideal =
        std::max(std::reduce(items.begin(), items.end()) / speed, std::ranges::max(items));
    fmt::print("{:.3f} of the ideal, efficiency {:.3f}, {:.2f} s, {} letters from the host{}\n",
               ideal / report.all_time, report.efficiency(), report.all_time,
               report.rows[0].messages_sent, results == items ? "" : ", WRONG RESULTS");
  }
  MPI_Finalize();
}
