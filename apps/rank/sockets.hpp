#pragma once

// What a rank does to the sockets that MPI has opened.

#include <string>
#include <vector>

namespace app::rank {

void close_listening_sockets();

/// Notices when the network between two hosts fails, which MPI would wait out for many minutes.
class ConnectionWatch {
 public:
  /// Watches the TCP connections that this process has now.
  ConnectionWatch();

  /// The address of a machine that has stopped answering, or "". One that is only slow to read
  /// still answers.
  std::string silent_peer() const;

 private:
  std::vector<int> sockets_;
};

}  // namespace app::rank
