#include "profile/watcher.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "profile/launcher.hpp"

namespace app::profile {
namespace {

using granule::files::throw_system_error;

File listen_at(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  ::unlink(address.sun_path);
  File socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), path);
  if (::bind(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket.descriptor(), 1) != 0) {
    throw_system_error("listen at", granule::files::in_quotes(path));
  }
  return socket;
}

/// Returns when the program has hung up or ended. It then waits until the result is closed.
File wait_for_program(pid_t program, const File& listener) {
  // Before Linux 5.3 there is no such descriptor, and the program is looked for now and then.
  const File process(static_cast<int>(::syscall(SYS_pidfd_open, program, 0)), "the program");
  std::array<pollfd, 2> events{{{listener.descriptor(), POLLIN}, {process.descriptor(), POLLIN}}};
  while (::poll(events.data(), events.size(), process ? -1 : 100) <= 0 && ::kill(program, 0) == 0) {
  }
  if (events[0].revents == 0) return {};
  File connection(::accept(listener.descriptor(), nullptr, nullptr), "the program");
  std::array<char, 1> nothing{};
  connection.read(nothing);
  return connection;
}

/// Runs `work` in a grandchild, whose parent ends at once.
void run_detached(const std::function<void()>& work) {
  sigset_t all{};
  sigset_t before{};
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, &before);
  const pid_t child = ::fork();
  if (child == 0) {
    ::setsid();
    const pid_t grandchild = ::fork();
    if (grandchild != 0) ::_exit(grandchild < 0 ? errno : 0);
    ::close(STDIN_FILENO);
    work();
    ::_exit(0);
  }
  int status = 0;
  if (child > 0) ::waitpid(child, &status, 0);
  if (status != 0) errno = WEXITSTATUS(status);
  if (child < 0 || status != 0) throw_system_error("start", "a process to make the report");
  // The program is not to hear of that child.
  sigset_t child_ended{};
  ::sigemptyset(&child_ended);
  ::sigaddset(&child_ended, SIGCHLD);
  const timespec no_time{};
  ::sigtimedwait(&child_ended, nullptr, &no_time);
  ::sigprocmask(SIG_SETMASK, &before, nullptr);
}

}  // namespace

std::string start_watcher(const Request& request) {
  const pid_t program = ::getpid();
  const JobFolder folder(job_identity());
  const std::string ledger =
      folder.add_ledger(program, {.dedicated_host = request.dedicated_host,
                                  .gathers = job_needs_gathering(),
                                  .start_timeout = request.start_timeout,
                                  .clock = granule::profile::Clock::start()});
  const File listener = listen_at(ledger + granule::profile::socket_suffix);
  run_detached([&] {
    File connection;
    try {
      connection = wait_for_program(program, listener);
      report_if_due(request, folder, ledger);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "granule profile: %s\n", error.what());
    }
    folder.leave();
    if (connection) ::send(connection.descriptor(), "", 1, MSG_NOSIGNAL);
  });
  return ledger;
}

}  // namespace app::profile
