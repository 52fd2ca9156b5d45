#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <granule/files/file.hpp>
#include <string>
#include <string_view>

#include "common/command.hpp"
#include "common/program.hpp"
#include "profile/profile.hpp"
#include "report/report.hpp"
#include "sort/sort.hpp"

namespace {

using granule::files::in_quotes;

struct Subcommand {
  std::string_view name;
  std::string_view summary;
  /// Null for one with heavy dependencies, which is the program granule-<name> beside this one.
  int (*main)(int argc, char** argv) = nullptr;
  /// If set, granule-<program> has this command among others, and gets its name first.
  std::string_view program = {};
};

constexpr std::array subcommands{
    Subcommand{"sort", "sort lines of text, as GNU sort does", app::sort_main},
    Subcommand{"paint", "turn a video into an oil painting"},
    Subcommand{"reproduce", "rerun the experiments of Granule's two papers"},
    Subcommand{"profile", "say where an MPI program's time goes", app::profile_main},
    Subcommand{"report", "draw saved reports as a web page", app::report_main},
    Subcommand{"manager", "run pipelines on lent machines, and serve their console"},
    Subcommand{"host", "lend this machine to a manager"},
    Subcommand{"submit", "start a run on the grid", nullptr, "remote"},
    Subcommand{"status", "list the runs, or show one", nullptr, "remote"},
    Subcommand{"logs", "print a run's log", nullptr, "remote"},
    Subcommand{"stop", "stop a run", nullptr, "remote"},
    Subcommand{"fetch", "save a run's files and report", nullptr, "remote"},
    Subcommand{"forget", "remove a run", nullptr, "remote"},
    Subcommand{"hosts", "list the grid's machines", nullptr, "remote"},
    Subcommand{"stages", "list or change the grid's palette", nullptr, "remote"},
};

std::string help_text() {
  std::string text =
      "Usage: [mpirun ...] granule COMMAND [ARGUMENT...]\n"
      "Runs work across MPI ranks and says where the time went.\n\n";
  for (const Subcommand& each : subcommands) {
    text += fmt::format("  {:10} {}\n", each.name, each.summary);
  }
  return text + "\n'granule COMMAND --help' describes a command; --version prints the version.\n";
}

[[noreturn]] void become_program(const Subcommand& command, char** argv) {
  std::string_view name = command.name;
  bool has_own = command.program.empty();
  std::string program =
      app::beside_this_program(fmt::format("granule-{}", has_own ? name : command.program));
  if (has_own) ++argv;
  argv[0] = program.data();
  ::execv(argv[0], argv);
  if (errno == ENOENT)
    throw std::runtime_error(fmt::format("this build lacks {}", in_quotes(name)));
  granule::files::throw_system_error("run", in_quotes(program));
}

int dispatch(int argc, char** argv) {
  if (argc < 2) throw app::UsageError("no command given");
  std::string_view word = argv[1];
  if (word == "--help" || word == "-h" || word == "--version") {
    std::string answer = word == "--version" ? app::version_text() : help_text();
    if (app::speaks_for_job()) granule::files::File::standard_output().write(answer);
    return 0;
  }
  const auto* found = std::ranges::find(subcommands, word, &Subcommand::name);
  if (found == subcommands.end()) throw app::UsageError("unknown command " + in_quotes(word));
  bool needs_mpi = word == "sort" && app::under_launcher();
  if (found->main == nullptr || needs_mpi) become_program(*found, argv);
  return found->main(argc - 1, argv + 1);
}

}  // namespace

int main(int argc, char** argv) {
  return app::run_command("granule", [&] { return dispatch(argc, argv); });
}
