#include "host/gate.hpp"

#include <arpa/inet.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "grid/address.hpp"

namespace app::host {
namespace {

constexpr seccomp_notif_resp go_ahead{.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
constexpr seccomp_notif_resp already_done{};
constexpr seccomp_notif_resp refusal{.error = -EPERM};

/// Copies `value` from or to where an argument of the request points, in the caller's memory.
template <class T>
bool copy(decltype(::process_vm_readv)* direction, const seccomp_notif& request, int argument,
          T& value) {
  const iovec ours{&value, sizeof value};
  const iovec theirs{std::bit_cast<void*>(request.data.args[argument]), sizeof value};
  return direction(static_cast<pid_t>(request.pid), &ours, 1, &theirs, 1, 0) == sizeof value;
}

}  // namespace

Gate::Gate(const File& requests, const std::string& address)
    : requests_(requests), is_on_loopback_(grid::scope_of(address) == grid::Scope::loopback) {
  if (::inet_pton(AF_INET, address.c_str(), &address_) != 1)
    throw std::invalid_argument(address + " is not an IPv4 address");
}

void Gate::answer() const {
  seccomp_notif request{};
  // Either call fails if the process that asked has died since.
  if (::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
  seccomp_notif_resp response = is_open_ ? ruling_on(request) : refusal;
  response.id = request.id;
  ::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

seccomp_notif_resp Gate::ruling_on(const seccomp_notif& request) const {
  switch (request.data.nr) {
    case SYS_socket:
      return request.data.args[0] == AF_INET6 ? seccomp_notif_resp{.error = -EAFNOSUPPORT}
                                              : go_ahead;
    case SYS_bind:
      return narrow_binding(request);
    case SYS_ioctl:
      return tell_address(request);
    default:
      return go_ahead;
  }
}

/// If the caller asks for every address, writes ours into its request.
seccomp_notif_resp Gate::narrow_binding(const seccomp_notif& request) const {
  sockaddr_in wanted{};
  if (request.data.args[2] < sizeof wanted) return go_ahead;
  if (!copy(::process_vm_readv, request, 1, wanted)) return refusal;
  if (wanted.sin_family != AF_INET || wanted.sin_addr.s_addr != INADDR_ANY) return go_ahead;
  wanted.sin_addr = address_;
  return copy(::process_vm_writev, request, 1, wanted) ? go_ahead : refusal;
}

/// Answers SIOCGIFADDR. Loopback stays loopback, since orted serves its rank there.
seccomp_notif_resp Gate::tell_address(const seccomp_notif& request) const {
  ifreq question{};
  if (!copy(::process_vm_readv, request, 2, question)) return refusal;
  const bool is_loopback = std::strncmp(question.ifr_name, "lo", IFNAMSIZ) == 0;
  if (is_loopback != is_on_loopback_) return go_ahead;
  question.ifr_addr = std::bit_cast<sockaddr>(sockaddr_in{AF_INET, 0, address_});
  return copy(::process_vm_writev, request, 2, question) ? already_done : refusal;
}

}  // namespace app::host
