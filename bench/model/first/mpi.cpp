// The README's first example on plain MPI, for the time that it takes to compile.

#include <fmt/core.h>
#include <mpi.h>

#include <numeric>
#include <vector>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  std::vector<double> weights, block(1'000'000 / size);
  int count = static_cast<int>(block.size());
  if (rank == 0) weights.assign(1'000'000, 2.0);
  MPI_Scatter(weights.data(), count, MPI_DOUBLE, block.data(), count, MPI_DOUBLE, 0,
              MPI_COMM_WORLD);
  double total = std::reduce(block.begin(), block.end());
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  for (double& weight : block) weight /= total;
  MPI_Gather(block.data(), count, MPI_DOUBLE, weights.data(), count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  if (rank == 0) fmt::print("The first share is {}.\n", weights[0]);
  MPI_Finalize();
}
