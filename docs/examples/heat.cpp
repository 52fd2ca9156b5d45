// Heat spreads over a plate whose edges are kept cold.
// Usage: heat [WIDTH HEIGHT STEPS]

#include "heat.hpp"

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  heat::Parameters parameters;
  std::vector<double> plate;
  if (mpi.rank() == 0) {
    if (argc == 4) parameters = {std::stoul(argv[1]), std::stoul(argv[2]), std::stoi(argv[3])};
    plate = heat::plate_with_hot_stripe(parameters);
  }
  granule::broadcast(MPI_COMM_WORLD, parameters);

  auto kernel = [&](granule::Agent& agent, std::span<const double> block) {
    return heat::diffuse(agent, block, parameters);
  };
  auto [result, report] = granule::run(MPI_COMM_WORLD, plate, kernel, {.unit = parameters.width});

  if (mpi.rank() != 0) return 0;
  fmt::print("heat left: {:.6f}\nhottest cell: {:.6f}\n", std::reduce(result.begin(), result.end()),
             std::ranges::max(result));
  fmt::print(stderr, "{}\n", report);
}
