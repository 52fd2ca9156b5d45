#pragma once

#include <linux/seccomp.h>
#include <netinet/in.h>

#include <set>
#include <span>

#include "grid/protocol.hpp"
#include "host/sandbox.hpp"

namespace app::host {

/// The ports on which MPI listens for other hosts. Linux hands out none of them unasked.
inline constexpr int first_mpi_port = 61000;
inline constexpr int last_mpi_port = 64999;

/// Rules on every attempt, by any process in a sandbox, to open a socket or a connection.
///
/// While it is open, it holds MPI to one address. Left alone, Open MPI listens on every address,
/// and tells its peers only the first that an interface has. And since other hosts can have MPI
/// start any program, connections lead only to MPI's ports on those hosts, or back into the
/// sandbox.
class Gate {
 public:
  /// `hosts[rank]` is this one.
  Gate(const Sandbox& sandbox, std::span<const grid::Peer> hosts, int rank);

  /// Answers one request. Call it when there is one.
  void answer();
  /// Refuses all requests from now on.
  void close() { is_open_ = false; }
  bool is_open() const { return is_open_; }

 private:
  using Ruling = seccomp_notif_resp;

  Ruling ruling_on(const seccomp_notif& request);
  Ruling make_socket(const seccomp_notif& request) const;
  Ruling narrow_binding(const seccomp_notif& request) const;
  Ruling listen_for(const seccomp_notif& request);
  Ruling connect_for(const seccomp_notif& request) const;
  Ruling tell_address(const seccomp_notif& request) const;

  const File& requests_;
  const File& door_;
  in_addr address_;
  bool is_on_loopback_;
  std::set<in_addr_t> peers_;
  /// Where the sandbox listens.
  std::set<std::pair<in_addr_t, in_port_t>> own_ports_;
  bool is_open_ = true;
};

}  // namespace app::host
