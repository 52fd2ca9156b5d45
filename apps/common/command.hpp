#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace app {

/// The exit status of every error.
inline constexpr int error_status = 2;

/// A mistake on the command line. Its message is followed by a pointer to --help.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Such as "1.2.0".
std::string version_number();

/// What --version prints.
std::string version_text();

/// Whether mpirun, mpiexec or srun started this process. Needs no MPI.
bool under_launcher();

/// Whether this process prints what all ranks have in common: it is rank 0, or runs alone.
bool speaks_for_job();

/// Call it before MPI starts. If the whole job is on this machine and the user has chosen no
/// transport, tells Open MPI not to look for network cards, which takes most of its start.
void skip_network_probing();

/// Runs `body` and returns its exit status. If it throws, prints "`name`: message" on the rank that
/// speaks for the job and returns `error_status`; so whatever throws must throw on that rank too.
int run_command(std::string_view name, const std::function<int()>& body);

}  // namespace app
