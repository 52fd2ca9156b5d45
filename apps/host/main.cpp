#include <csignal>
#include <thread>

#include "common/command.hpp"
#include "host/daemon.hpp"

namespace {

/// Call it before any other thread starts.
std::stop_token stop_on_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  ::sigemptyset(&signals);
  for (int number : {SIGINT, SIGTERM}) ::sigaddset(&signals, number);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::stop_source source;
  std::thread([signals, source]() mutable {
    int number = 0;
    ::sigwait(&signals, &number);
    source.request_stop();
  }).detach();
  return source.get_token();
}

}  // namespace

int main(int argc, char** argv) {
  return app::run_command("granule host", [&] {
    if (auto settings = app::host::parse_settings(argc, argv))
      app::host::run_daemon(std::move(*settings), stop_on_signals());
    return 0;
  });
}
