// The daemon's agent inside a sandbox:
//   granule-sandbox init BYTES PROCESSES COMMAND...   is its first process
//   granule-sandbox rank                              is what MPI starts, and starts the rank

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "common/command.hpp"
#include "host/inside/filter.hpp"
#include "host/inside/layout.hpp"

namespace app::host::inside {
namespace {

pid_t start(const char* const* command) {
  pid_t child = 0;
  errno = ::posix_spawnp(&child, command[0], nullptr, nullptr, const_cast<char* const*>(command),
                         environ);
  if (errno != 0) granule::files::throw_system_error("run", command[0]);
  return child;
}

int exit_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

/// `attach` is bind or connect.
File open_door(int (*attach)(int, const sockaddr*, socklen_t)) {
  File socket(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "open", door), door);
  sockaddr_un address{.sun_family = AF_UNIX};
  std::strncpy(address.sun_path, door, sizeof address.sun_path - 1);
  checked(attach(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address),
          "open", door);
  return socket;
}

void lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, most);
  checked(::setrlimit(resource, &limit), "set", "a limit");
}

void hand_over_controls(const File& lifeline) {
  checked(::mkdir(outputs, 0700), "create", outputs);
  std::array<File, handle_count> handles;
  handles[door_handle] = open_door(::bind);
  checked(::listen(handles[door_handle].descriptor(), 1), "open", door);
  handles[door_path_handle] = File::open(door, O_PATH);
  handles[outputs_handle] = File::open(outputs, O_RDONLY);
  handles[proc_handle] = File::open("/proc", O_RDONLY);
  handles[gate_handle] = install_filter();
  std::vector<int> descriptors(handle_count);
  std::ranges::transform(handles, descriptors.begin(), &File::descriptor);
  send_descriptors(lifeline, descriptors);
}

/// Returns when `child` ends, or the daemon hangs up or falls silent.
int outlive(pid_t child, const File& lifeline) {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  ::sigprocmask(SIG_BLOCK, &signals, nullptr);
  const File deaths(checked(::signalfd(-1, &signals, 0), "watch", "processes"), "signals");
  std::array<pollfd, 2> watched{{{lifeline.descriptor(), POLLIN}, {deaths.descriptor(), POLLIN}}};
  while (true) {
    read_available(deaths);
    int status = 0;
    for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == child) return exit_status(status);
    }
    if (::poll(watched.data(), watched.size(), longest_silence_ms) <= 0) return error_status;
    if (watched[0].revents != 0 && read_available(lifeline).empty()) return error_status;
  }
}

/// When it returns, the kernel kills every other process in the sandbox.
int be_first_process(rlim_t memory, rlim_t processes, const char* const* command) {
  ::closefrom(STDERR_FILENO + 1);
  const File lifeline = File::standard_input();
  ::dup2(File::open("/dev/null", O_RDONLY).descriptor(), STDIN_FILENO);
  // This puts its memory and its descriptors beyond the reach of the others.
  checked(::prctl(PR_SET_DUMPABLE, 0), "protect", "the first process");
  lower_limit(RLIMIT_DATA, memory);
  lower_limit(RLIMIT_NPROC, processes);
  lower_limit(RLIMIT_NOFILE, 1024);
  lower_limit(RLIMIT_CORE, 1);  // 0 would still feed the machine's crash reporter
  hand_over_controls(lifeline);
  return outlive(start(command), lifeline);
}

/// Left to orted, the rank would log on rank 0's host, and only mpirun would learn how it ended.
int be_parent_of_rank() {
  // Holding the link's number keeps it from the descriptors that follow.
  ::dup2(STDIN_FILENO, link_descriptor);
  const File daemon = open_door(::connect);
  const std::vector<File> given = receive_descriptors(daemon);
  ::dup2(given.at(0).descriptor(), link_descriptor);
  ::dup2(given.at(1).descriptor(), STDOUT_FILENO);
  ::dup2(given.at(1).descriptor(), STDERR_FILENO);
  // It is meant for mpirun. A rank must see which of its peers are on this machine.
  ::unsetenv("OMPI_MCA_if_base_do_not_resolve");

  const std::array<const char*, 3> command{rank_program, job_file, nullptr};
  int status = 0;
  ::waitpid(start(command.data()), &status, 0);
  daemon.write({reinterpret_cast<const char*>(&status), sizeof status});
  return exit_status(status);
}

}  // namespace
}  // namespace app::host::inside

int main(int argc, char** argv) {
  using namespace app::host::inside;
  return app::run_command("granule-sandbox", [&] {
    const std::string_view role = argc > 1 ? argv[1] : "";
    if (role == "rank") return be_parent_of_rank();
    if (role != "init" || argc < 5) throw std::runtime_error("only 'granule host' runs this");
    return be_first_process(std::stoull(argv[2]), std::stoull(argv[3]), argv + 4);
  });
}
