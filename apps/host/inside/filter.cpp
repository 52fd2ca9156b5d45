#include "host/inside/filter.hpp"

#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <seccomp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <memory>

namespace app::host::inside {
namespace {

constexpr std::array gated{"socket", "socketpair", "connect", "bind", "listen"};

constexpr std::array forbidden{
    // A ring opens connections with no system call for the filter to see.
    "io_uring_setup", "io_uring_enter", "io_uring_register",
    // These reach into other processes, such as orted.
    "ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd",
    // These hold memory that belongs to no process, and so escapes the limit.
    "memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open",
    // No namespace hides the owner's keys.
    "keyctl", "add_key", "request_key",
    // No stage needs these parts of the kernel.
    "bpf", "perf_event_open", "userfaultfd", "syslog"};

struct ForbiddenFlag {
  const char* call;
  unsigned argument;
  scmp_datum_t flag;
};

constexpr std::array forbidden_flags{
    // With this flag, sending connects.
    ForbiddenFlag{"sendto", 3, MSG_FASTOPEN}, ForbiddenFlag{"sendmsg", 2, MSG_FASTOPEN},
    ForbiddenFlag{"sendmmsg", 3, MSG_FASTOPEN},
    // A later filter's rulings would outrank the daemon's.
    ForbiddenFlag{"seccomp", 1, SECCOMP_FILTER_FLAG_NEW_LISTENER}};

/// libseccomp returns its errors, negated.
int succeeded(int result) {
  errno = -result;
  return checked(result, "filter", "system calls");
}

}  // namespace

File install_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(::seccomp_init(SCMP_ACT_ALLOW),
                                                      ::seccomp_release);
  const auto add = [&](std::uint32_t action, const char* call, const scmp_arg_cmp* condition) {
    succeeded(::seccomp_rule_add_array(filter.get(), action, ::seccomp_syscall_resolve_name(call),
                                       condition != nullptr ? 1 : 0, condition));
  };
  for (const char* call : gated) add(SCMP_ACT_NOTIFY, call, nullptr);
  const scmp_arg_cmp asks_for_address{1, SCMP_CMP_EQ, SIOCGIFADDR};
  add(SCMP_ACT_NOTIFY, "ioctl", &asks_for_address);
  for (const char* call : forbidden) add(SCMP_ACT_ERRNO(EPERM), call, nullptr);
  for (const auto& [call, argument, flag] : forbidden_flags) {
    const scmp_arg_cmp is_set{argument, SCMP_CMP_MASKED_EQ, flag, flag};
    add(SCMP_ACT_ERRNO(EPERM), call, &is_set);
  }
  // The calls of another instruction set, such as 32-bit x86, have other numbers.
  succeeded(::seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
  succeeded(::seccomp_load(filter.get()));
  return {succeeded(::seccomp_notify_fd(filter.get())), "the gate"};
}

}  // namespace app::host::inside
