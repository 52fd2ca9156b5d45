#include "profile/profile.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <granule/files/file.hpp>
#include <system_error>

#include "common/command.hpp"
#include "common/program.hpp"
#include "profile/executable.hpp"
#include "profile/ignored_signals.hpp"
#include "profile/launcher.hpp"
#include "profile/watcher.hpp"

namespace app {
namespace {

using granule::files::in_quotes;

void prepend_to_variable(const char* name, const std::string& value) {
  const char* old = std::getenv(name);
  ::setenv(name, (old != nullptr && *old != 0 ? value + ':' + old : value).c_str(), 1);
}

void preload_interposer() {
  const auto library =
      std::filesystem::path(beside_this_program(GRANULE_INTERPOSER)).lexically_normal();
  if (::access(library.c_str(), R_OK) != 0) {
    granule::files::throw_system_error("load", in_quotes(library.string()));
  }
  // A space would end a path in LD_PRELOAD.
  const bool has_space = library.string().find(' ') != std::string::npos;
  if (has_space) prepend_to_variable("LD_LIBRARY_PATH", library.parent_path());
  prepend_to_variable("LD_PRELOAD", has_space ? library.filename() : library);
  // AddressSanitizer would end a program in which it does not come first.
  prepend_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0");
}

[[noreturn]] void become_profiled(profile::Request request, char** command) {
  if (request.dedicated_host && profile::job_has_one_rank()) {
    throw UsageError("--dedicated-host needs at least 2 ranks");
  }
  request.program = command[0];
  const std::string name = std::filesystem::path(request.program).stem();
  if (name == "mpirun" || name == "mpiexec" || name == "srun") {
    throw UsageError(fmt::format("{0} comes first: {0} ... granule profile -- PROGRAM", name));
  }
  if (speaks_for_job()) request.report.check();
  const std::string path = profile::find_executable(request.program);
  request.is_static = profile::is_statically_linked(path);
  preload_interposer();
  if (request.is_static) profile::explain_static(request);
  ::setenv(granule::profile::ledger_variable, profile::start_watcher(request).c_str(), 1);
  profile::restore_ignored_signals();
  ::execvp(path.c_str(), command);
  granule::files::throw_system_error("run", in_quotes(path));
}

/// A program may be missing from one machine or one command line, which rank 0 cannot know.
void tell_of_local_failure(const std::exception& error) {
  if (speaks_for_job()) return;
  if (!profile::is_first_on_its_machine() && !profile::is_first_of_its_command_line()) return;
  std::array<char, HOST_NAME_MAX + 1> machine{};
  ::gethostname(machine.data(), HOST_NAME_MAX);
  fmt::print(stderr, "granule profile, on {}: {}\n", machine.data(), error.what());
}

}  // namespace

int profile_main(int argc, char** argv) {
  return run_command("granule profile", [&] {
    profile::Request request;
    CommandLine command{
        .usage =
            "Usage: [mpirun ...] granule profile [OPTION...] -- PROGRAM [ARGUMENT...]\n"
            "Runs an MPI program as it is, and says where its time went.",
        .options = {{0, "dedicated-host", "", "rank 0 only hands out work and collects results",
                     [&](auto&) { request.dedicated_host = true; }},
                    {0, "start-timeout", "SECONDS",
                     "on several machines, wait so long for all ranks to start (30)",
                     [&](const std::string& value) {
                       request.start_timeout =
                           std::chrono::seconds(parse_integer("--start-timeout", value, 1, 86'400));
                     }},
                    request.report.option()},
        .notes =
            "The report goes to standard error, unless it is saved for 'granule report' to draw.\n"
            "MPI_Pcontrol(0) pauses measuring, and MPI_Pcontrol(1) resumes it.",
        .operand_ends_options = true};
    auto operands = parse(command, argc, argv);
    if (!operands) return 0;
    if (operands->empty()) throw UsageError("no program given");
    try {
      become_profiled(request, argv + argc - operands->size());
    } catch (const std::system_error& error) {
      tell_of_local_failure(error);
      throw;
    }
  });
}

}  // namespace app
