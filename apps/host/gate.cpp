#include "host/gate.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "grid/address.hpp"
#include "host/usage.hpp"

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

bool is_stream(const seccomp_notif& request) {
  return (request.data.args[1] & ~std::uint64_t{SOCK_CLOEXEC | SOCK_NONBLOCK}) == SOCK_STREAM;
}

/// The socket that the request's first argument names. The gate acts on it in the caller's place,
/// since another thread there could change the socket or the address after a ruling.
File socket_in(const seccomp_notif& request) {
  const auto process = static_cast<pid_t>(
      ProcFile("/proc/" + std::to_string(request.pid) + "/status").number("Tgid"));
  const File caller(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)), "a process");
  const auto socket = ::syscall(SYS_pidfd_getfd, caller.descriptor(), request.data.args[0], 0);
  return {static_cast<int>(socket), "a socket"};
}

template <class Address>
seccomp_notif_resp connection_to(const Address& address, const File& socket) {
  const auto* target = reinterpret_cast<const sockaddr*>(&address);
  // A signal makes the caller ask again for what is already done.
  if (::connect(socket.descriptor(), target, sizeof address) == 0 || errno == EISCONN)
    return already_done;
  return {.error = -errno};
}

/// Open MPI has a setting for this, but with it mpirun listens on every port of the range.
seccomp_notif_resp binding_to_an_mpi_port(sockaddr_in address, const File& socket) {
  // From the top, since ranks look for theirs from the bottom.
  for (int port = last_mpi_port; port >= first_mpi_port; --port) {
    address.sin_port = htons(port);
    if (::bind(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 ||
        errno == EINVAL) {
      return already_done;
    }
    if (errno != EADDRINUSE) break;
  }
  return {.error = -errno};
}

in_addr parse_ipv4(const std::string& text) {
  in_addr address{};
  if (::inet_pton(AF_INET, text.c_str(), &address) != 1)
    throw std::invalid_argument(text + " is not an IPv4 address");
  return address;
}

}  // namespace

Gate::Gate(const Sandbox& sandbox, std::span<const grid::Peer> hosts, int rank)
    : requests_(sandbox.handle(inside::gate_handle)),
      door_(sandbox.handle(inside::door_path_handle)),
      address_(parse_ipv4(hosts[rank].address)),
      is_on_loopback_(grid::scope_of(hosts[rank].address) == grid::Scope::loopback) {
  for (const grid::Peer& host : hosts) {
    if (&host != &hosts[rank]) peers_.insert(parse_ipv4(host.address).s_addr);
  }
}

void Gate::answer() {
  seccomp_notif request{};
  // Either call fails if the process that asked has died since.
  if (::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;
  Ruling ruling = is_open_ ? ruling_on(request) : refusal;
  ruling.id = request.id;
  ::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_SEND, &ruling);
}

Gate::Ruling Gate::ruling_on(const seccomp_notif& request) {
  switch (request.data.nr) {
    case SYS_socket:
      return make_socket(request);
    case SYS_socketpair:
      return request.data.args[0] == AF_UNIX && is_stream(request) ? go_ahead : refusal;
    case SYS_bind:
      return narrow_binding(request);
    case SYS_listen:
      return listen_for(request);
    case SYS_connect:
      return connect_for(request);
    case SYS_ioctl:
      return tell_address(request);
    default:
      return refusal;
  }
}

Gate::Ruling Gate::make_socket(const seccomp_notif& request) const {
  const auto family = request.data.args[0];
  const auto protocol = request.data.args[2];
  if (family == AF_NETLINK && protocol == NETLINK_ROUTE) return go_ahead;  // lists interfaces
  if (family != AF_INET && family != AF_UNIX) return {.error = -EAFNOSUPPORT};
  if (is_stream(request)) return protocol == 0 || protocol == IPPROTO_TCP ? go_ahead : refusal;

  // Datagrams need no connection. MPI only asks such a socket about interfaces, so any will do.
  const File stand_in(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket");
  seccomp_notif_addfd gift{.id = request.id,
                           .srcfd = static_cast<std::uint32_t>(stand_in.descriptor()),
                           .newfd_flags = O_CLOEXEC};
  const int descriptor = ::ioctl(requests_.descriptor(), SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
  return descriptor < 0 ? refusal : Ruling{.val = descriptor};
}

/// If the caller asks for every address, writes ours into its request. For any port, it gets one of
/// MPI's.
Gate::Ruling Gate::narrow_binding(const seccomp_notif& request) const {
  sockaddr_in wanted{};
  if (request.data.args[2] < sizeof wanted) return go_ahead;
  if (!copy(::process_vm_readv, request, 1, wanted)) return refusal;
  if (wanted.sin_family != AF_INET || wanted.sin_addr.s_addr != INADDR_ANY) return go_ahead;
  wanted.sin_addr = address_;
  if (wanted.sin_port == 0) return binding_to_an_mpi_port(wanted, socket_in(request));
  return copy(::process_vm_writev, request, 1, wanted) ? go_ahead : refusal;
}

Gate::Ruling Gate::listen_for(const seccomp_notif& request) {
  const File socket = socket_in(request);
  sockaddr_in own{};
  socklen_t size = sizeof own;
  ::getsockname(socket.descriptor(), reinterpret_cast<sockaddr*>(&own), &size);
  const in_addr_t address = own.sin_addr.s_addr;
  if (own.sin_family != AF_INET ||
      (address != address_.s_addr && address != htonl(INADDR_LOOPBACK)))
    return refusal;
  if (::listen(socket.descriptor(), SOMAXCONN) != 0) return {.error = -errno};
  own_ports_.emplace(address, own.sin_port);
  return already_done;
}

Gate::Ruling Gate::connect_for(const seccomp_notif& request) const {
  sockaddr_in wanted{};
  if (!copy(::process_vm_readv, request, 1, wanted)) return refusal;
  const in_addr_t address = wanted.sin_addr.s_addr;
  if (wanted.sin_family == AF_INET) {
    const int port = ntohs(wanted.sin_port);
    const bool is_allowed =
        (peers_.contains(address) && port >= first_mpi_port && port <= last_mpi_port) ||
        own_ports_.contains({address, wanted.sin_port});
    return is_allowed ? connection_to(wanted, socket_in(request)) : refusal;
  }

  sockaddr_un local{};
  if (!copy(::process_vm_readv, request, 1, local) || local.sun_family != AF_UNIX ||
      std::strncmp(local.sun_path, inside::door, sizeof local.sun_path) != 0) {
    return refusal;
  }
  std::strncpy(local.sun_path, path_of(door_).c_str(), sizeof local.sun_path - 1);
  return connection_to(local, socket_in(request));
}

/// Answers SIOCGIFADDR. Loopback stays loopback, since orted serves its rank there.
Gate::Ruling Gate::tell_address(const seccomp_notif& request) const {
  ifreq question{};
  if (!copy(::process_vm_readv, request, 2, question)) return refusal;
  const bool is_loopback = std::strncmp(question.ifr_name, "lo", IFNAMSIZ) == 0;
  if (is_loopback != is_on_loopback_) return go_ahead;
  question.ifr_addr = std::bit_cast<sockaddr>(sockaddr_in{AF_INET, 0, address_});
  return copy(::process_vm_writev, request, 2, question) ? already_done : refusal;
}

}  // namespace app::host
