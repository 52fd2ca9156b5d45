#include "manager/local_hosts.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <granule/files/file.hpp>

#include "common/command.hpp"
#include "common/program.hpp"

namespace app::manager {

void LocalHosts::start(const std::string& name, const std::filesystem::path& state,
                       const std::string& join_string, const grid::DownloadRules& rules) {
  std::vector<std::string> words{beside_this_program("granule-host"), "--name", name, "--state",
                                 state};
  if (::access(words[0].c_str(), X_OK) != 0) throw std::runtime_error("this build lacks 'host'");
  for (const std::string& endpoint : rules.allowed) words.push_back("--allow-download=" + endpoint);
  words.emplace_back("-");
  std::vector<char*> argv = argv_of(words);

  auto input = granule::files::File::temporary(state.parent_path());
  input.write_at(0, join_string + "\n");
  pid_t manager = ::getpid();
  pid_t child = ::fork();
  if (child < 0) granule::files::throw_system_error("start", name);
  if (child > 0) return processes_.push_back(child);

  sigset_t none{};
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::dup2(input.descriptor(), STDIN_FILENO);
  ::dup2(STDERR_FILENO, STDOUT_FILENO);
  if (::getppid() == manager) ::execv(argv[0], argv.data());
  ::_exit(error_status);
}

LocalHosts::~LocalHosts() {
  for (pid_t process : processes_) ::kill(process, SIGTERM);
  for (pid_t process : processes_) ::waitpid(process, nullptr, 0);
}

}  // namespace app::manager
