// Finds the centres of three clouds of points, and labels each point with its cloud.

#include "kmeans.hpp"

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  std::vector<kmeans::Point> points;
  std::vector<kmeans::Point> centres;
  if (mpi.rank() == 0) {
    points = kmeans::clouds(600'000);
    centres.assign(points.begin(), points.begin() + 3);
  }
  granule::broadcast(MPI_COMM_WORLD, centres);

  auto [labels, report] =
      granule::run(MPI_COMM_WORLD, points, [&](granule::Agent& agent, const auto& block) {
        return kmeans::cluster(agent, block, centres);
      });

  if (mpi.rank() != 0) return 0;
  for (int label = 0; kmeans::Point centre : centres) {
    fmt::print("{} points around ({:.6f}, {:.6f})\n", std::ranges::count(labels, label++),
               centre.real(), centre.imag());
  }
  fmt::print(stderr, "{}\n", report);
}
