// Ends in ways that a test case cannot survive. The script `endings` checks what it prints.

#include <granule/model.hpp>

namespace {

// One rank gives up outside any Granule call, while the others go on to make two.
void leave_early(int leaver, bool after_a_run) {
  granule::Environment mpi;
  auto run = [] {
    auto kernel = [](granule::Agent& /*agent*/, std::vector<int> block) { return block; };
    granule::run(MPI_COMM_WORLD, std::vector<int>(1'000'000), kernel);
  };
  if (after_a_run) run();
  for (int call = 0; call < 2 && mpi.rank() != leaver; ++call) {
    try {
      run();
    } catch (const granule::Error& error) {
      fmt::print("told: {}\n", error.what());
    }
  }
}

// The exception passes through the Environment, so the program exits with MPI still running.
int exit_after_failed_meter() try {
  granule::Environment mpi;
  granule::Meter meter(MPI_COMM_WORLD);
  if (mpi.rank() == 0) throw std::runtime_error("out of luck");
  meter.agent().barrier();
  return 0;
} catch (const std::exception&) {
  return 7;
}

// Rank 1 throws once the stuck rank is inside its item.
void map_with_stuck_rank(int stuck, int thread_level) {
  int given = 0;
  MPI_Init_thread(nullptr, nullptr, thread_level, &given);
  int rank = granule::rank_in(MPI_COMM_WORLD);
  auto function = [&](int /*item*/) {
    if (rank == stuck) MPI_Send(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == stuck || rank == 1) {
      MPI_Recv(nullptr, 0, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 1) throw std::runtime_error("out of luck");
    granule::platform::sleep_for(0.05);  // Leaves some items for a host that is slow to start.
  };
  granule::map(MPI_COMM_WORLD, std::vector<int>(1000), function,
               {.error_timeout = std::chrono::seconds(1)});
}

}  // namespace

int main(int argc, char** argv) {
  std::string_view ending = argv[1];
  if (ending == "host-leaves" || ending == "agent-leaves") {
    leave_early(ending == "host-leaves" ? 0 : 2, ending == "agent-leaves");
    return 0;
  }
  if (ending == "failed-meter") return exit_after_failed_meter();
  if (ending == "stuck-in-map") {
    bool is_threaded = std::string_view(argv[2]).ends_with("-threaded");
    map_with_stuck_rank(std::stoi(argv[2]), is_threaded ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    return 0;
  }
  MPI_Init(&argc, &argv);
  if (ending == "meter") {
    granule::Meter meter(MPI_COMM_WORLD);
    meter.agent().barrier();
    MPI_Finalize();
    fmt::print("finalized\n");
    return 0;
  }
  auto kernel = [](granule::Agent& agent, const std::vector<int>& /*block*/) {
    MPI_Barrier(agent.comm());  // No agent may hear of the error before its kernel starts.
    if (agent.index() == 1) throw std::runtime_error("out of luck");
    int never = 0;
    if (agent.index() == 2) MPI_Recv(&never, 1, MPI_INT, 1, 0, agent.comm(), MPI_STATUS_IGNORE);
  };
  granule::run(MPI_COMM_WORLD, std::vector<int>(), kernel,
               {.error_timeout = std::chrono::seconds(6)});
}
