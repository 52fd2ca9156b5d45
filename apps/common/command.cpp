#include "common/command.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <new>

namespace app {
namespace {

std::string read_launcher_rank() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    if (const char* rank = std::getenv(variable)) return rank;
  }
  return "";
}

/// The rank that the launcher gave this process, or "". It is read before MPI can change it.
const std::string launcher_rank = read_launcher_rank();

/// A file that is opened later would take a closed standard stream's number, and be used for it.
void occupy_closed_streams() {
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Opened the wrong way round, it still fails when it is used.
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

}  // namespace

std::string version_number() { return GRANULE_VERSION; }

std::string version_text() { return "granule " + version_number() + "\n"; }

bool under_launcher() { return !launcher_rank.empty(); }

bool speaks_for_job() { return !under_launcher() || launcher_rank == "0"; }

void skip_network_probing() {
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (all == nullptr || here == nullptr || std::string_view(all) != here) return;
  for (const char* choice : {"OMPI_MCA_pml", "OMPI_MCA_mtl", "OMPI_MCA_btl"}) {
    if (std::getenv(choice) != nullptr) return;
  }
  ::setenv("OMPI_MCA_pml", "ob1", 0);
}

int run_command(std::string_view name, const std::function<int()>& body) {
  occupy_closed_streams();
  std::string message;
  try {
    return body();
  } catch (const UsageError& error) {
    message = fmt::format("{} (see '{} --help')", error.what(), name);
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  if (speaks_for_job()) std::fputs(fmt::format("{}: {}\n", name, message).c_str(), stderr);
  return error_status;
}

}  // namespace app
