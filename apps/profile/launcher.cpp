#include "profile/launcher.hpp"

#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>

#include "common/command.hpp"

namespace app::profile {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

struct Spread {
  std::string ranks;
  bool is_on_one_machine;
};

// The launchers may run inside a job of Slurm, so its variables count only without theirs.
Spread spread_of_job() {
  if (!under_launcher()) return {"1", true};
  for (auto [all, here] : {std::pair("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"),
                           std::pair("PMI_SIZE", "MPI_LOCALNRANKS")}) {
    if (!variable(here).empty()) return {variable(all), variable(all) == variable(here)};
  }
  return {variable("SLURM_STEP_NUM_TASKS"), variable("SLURM_STEP_NUM_NODES") == "1"};
}

}  // namespace

bool job_has_one_rank() { return spread_of_job().ranks == "1"; }

bool job_is_on_one_machine() { return spread_of_job().is_on_one_machine; }

bool is_first_of_its_command_line() {
  std::istringstream sizes(variable("OMPI_APP_CTX_NUM_PROCS"));
  for (int first = 0, size = 0; sizes >> size; first += size) {
    if (variable("OMPI_COMM_WORLD_RANK") == std::to_string(first)) return true;
  }
  return speaks_for_job();
}

bool is_first_on_its_machine() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (!variable(name).empty()) return variable(name) == "0";
  }
  return speaks_for_job();
}

bool job_needs_gathering() {
  const std::string command_lines = variable("OMPI_NUM_APP_CTX");
  return !job_is_on_one_machine() && (command_lines.empty() || command_lines == "1");
}

std::string job_identity() {
  if (!under_launcher()) return fmt::format("process {}", ::getpid());
  if (std::string job = variable("PMIX_NAMESPACE"); !job.empty()) {
    return job + variable("PMIX_SERVER_URI2");
  }
  // With PMI, the daemon that started the ranks of this machine holds a socket to each.
  ucred daemon{.pid = ::getppid()};
  socklen_t size = sizeof daemon;
  if (std::string socket = variable("PMI_FD"); !socket.empty()) {
    ::getsockopt(std::atoi(socket.c_str()), SOL_SOCKET, SO_PEERCRED, &daemon, &size);
  }
  return fmt::format("daemon {}", daemon.pid);
}

}  // namespace app::profile
