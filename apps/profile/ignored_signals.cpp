#include "profile/ignored_signals.hpp"

#include <csignal>

namespace app::profile {
namespace {

sigset_t ignored_at_start;

void note_ignored_signals() {
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      ::sigaddset(&ignored_at_start, signal);
  }
}

/// This section runs before any library's constructor.
[[gnu::used, gnu::section(".preinit_array")]] void (*at_start)() = note_ignored_signals;

}  // namespace

void restore_ignored_signals() {
  for (int signal = 1; signal < NSIG; ++signal) {
    if (::sigismember(&ignored_at_start, signal) == 1) std::signal(signal, SIG_IGN);
  }
}

}  // namespace app::profile
