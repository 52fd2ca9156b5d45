#pragma once

#include <linux/seccomp.h>
#include <netinet/in.h>

#include "host/descriptors.hpp"

namespace app::host {

/// Rules on every attempt, by any process in a sandbox, to open a socket or a connection.
///
/// While it is open only MPI runs there, and the gate holds it to one address. Left alone, Open MPI
/// listens on every address, and tells its peers only the first that an interface has.
class Gate {
 public:
  /// `requests` comes from `inside::install_filter`.
  Gate(const File& requests, const std::string& address);

  /// Answers one request. Call it when there is one.
  void answer() const;
  /// Refuses all requests from now on.
  void close() { is_open_ = false; }
  bool is_open() const { return is_open_; }

 private:
  seccomp_notif_resp ruling_on(const seccomp_notif& request) const;
  seccomp_notif_resp narrow_binding(const seccomp_notif& request) const;
  seccomp_notif_resp tell_address(const seccomp_notif& request) const;

  const File& requests_;
  in_addr address_{};
  bool is_on_loopback_;
  bool is_open_ = true;
};

}  // namespace app::host
