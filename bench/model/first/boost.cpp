// The README's first example on Boost.MPI, for the time that it takes to compile.

#include <fmt/core.h>

#include <boost/mpi.hpp>
#include <boost/serialization/vector.hpp>
#include <numeric>

int main(int argc, char** argv) {
  boost::mpi::environment mpi(argc, argv);
  boost::mpi::communicator world;
  std::vector<std::vector<double>> blocks;
  if (world.rank() == 0)
    blocks.assign(world.size(), std::vector<double>(1'000'000 / world.size(), 2.0));
  std::vector<double> block;
  scatter(world, blocks, block, 0);
  double total = all_reduce(world, std::reduce(block.begin(), block.end()), std::plus<double>{});
  for (double& weight : block) weight /= total;
  gather(world, block, blocks, 0);
  if (world.rank() == 0) fmt::print("The first share is {}.\n", blocks[0][0]);
}
