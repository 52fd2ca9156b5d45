#pragma once

#include <linux/seccomp.h>
#include <netinet/in.h>

#include "host/descriptors.hpp"

namespace app::host {

/// Rules on every attempt, by any process in a sandbox, to open a socket or a connection.
///
/// While it is open only MPI runs there, and the gate steers its ports to one address: Open MPI
/// listens on all of them, whichever interface it is told to use.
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
  /// The error with which the call fails, or 0 if it may go on.
  int ruling_on(const seccomp_notif& request) const;
  bool narrow_binding(const seccomp_notif& request) const;

  const File& requests_;
  in_addr address_{};
  bool is_open_ = true;
};

}  // namespace app::host
