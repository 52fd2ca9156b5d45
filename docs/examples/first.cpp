#include <granule/model.hpp>

// Runs on every agent, with its block of the weights.
std::vector<double> normalize(granule::Agent& agent, std::vector<double> block) {
  double total = agent.all_reduce(std::reduce(block.begin(), block.end()), std::plus{});
  for (double& weight : block) weight /= total;
  return block;
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  std::vector<double> weights;
  if (mpi.rank() == 0) weights.assign(1'000'000, 2.0);  // The host has all the data.

  auto [shares, report] = granule::run(MPI_COMM_WORLD, weights, normalize);

  if (mpi.rank() == 0) fmt::print("The first share is {}.\n{}\n", shares[0], report);
}
