#include "host/gate.hpp"

#include <arpa/inet.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include <bit>
#include <cerrno>
#include <stdexcept>

namespace app::host {

Gate::Gate(const File& requests, const std::string& address) : requests_(requests) {
  if (::inet_pton(AF_INET, address.c_str(), &address_) != 1)
    throw std::invalid_argument(address + " is not an IPv4 address");
}

void Gate::answer() const {
  seccomp_notif request{};
  // Either call fails if the process that asked has died since.
  if (::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
  seccomp_notif_resp response{.id = request.id, .error = -ruling_on(request)};
  if (response.error == 0) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  ::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int Gate::ruling_on(const seccomp_notif& request) const {
  if (!is_open_) return EPERM;
  if (request.data.nr == SYS_socket && request.data.args[0] == AF_INET6) return EAFNOSUPPORT;
  if (request.data.nr == SYS_bind && !narrow_binding(request)) return EPERM;
  return 0;
}

/// If the caller asks for every address, writes ours into its request.
bool Gate::narrow_binding(const seccomp_notif& request) const {
  sockaddr_in wanted{};
  if (request.data.args[2] < sizeof wanted) return true;
  const auto caller = static_cast<pid_t>(request.pid);
  const iovec ours{&wanted, sizeof wanted};
  const iovec theirs{std::bit_cast<void*>(request.data.args[1]), sizeof wanted};
  if (::process_vm_readv(caller, &ours, 1, &theirs, 1, 0) < 0) return false;
  if (wanted.sin_family != AF_INET || wanted.sin_addr.s_addr != INADDR_ANY) return true;
  wanted.sin_addr = address_;
  return ::process_vm_writev(caller, &ours, 1, &theirs, 1, 0) > 0;
}

}  // namespace app::host
