// Ends in ways that a test case cannot survive. The script `endings` checks what it prints.

#include <granule/model.hpp>

int main(int argc, char** argv) {
  std::string_view ending = argv[1];
  MPI_Init(&argc, &argv);
  if (ending == "meter") {
    granule::Meter meter(MPI_COMM_WORLD);
    meter.agent().barrier();
    MPI_Finalize();
    fmt::print("finalized\n");
    return 0;
  }
  auto kernel = [](granule::Agent& agent, const std::vector<int>& /*block*/) {
    if (agent.index() == 1) throw std::runtime_error("out of luck");
    int never = 0;
    if (agent.index() == 2) MPI_Recv(&never, 1, MPI_INT, 1, 0, agent.comm(), MPI_STATUS_IGNORE);
  };
  granule::run(MPI_COMM_WORLD, std::vector<int>(), kernel,
               {.error_timeout = std::chrono::seconds(6)});
}
