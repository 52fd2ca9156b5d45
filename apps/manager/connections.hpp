#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <string>

namespace app::manager {

/// The open sockets, with their limits of number and time. Any thread may call it.
class Connections {
 public:
  /// Returns false if there are too many, in all or from this peer without a token.
  bool add(int socket, const std::string& peer);
  /// Call it before the socket is closed.
  void remove(int socket);
  /// Notes that the connection has shown a valid token.
  void trust(int socket);
  /// Gives the connection this long from now.
  void allow(int socket, std::chrono::seconds time);

  /// Shuts down the sockets whose time is up, which fails their threads' reads and writes.
  void drop_overdue();
  /// Shuts all down, and waits until they have been removed.
  void drop_all();

 private:
  using Clock = std::chrono::steady_clock;
  struct Connection {
    std::string peer;
    bool is_trusted = false;
    Clock::time_point deadline = Clock::time_point::max();
  };

  std::mutex mutex_;
  std::condition_variable emptied_;
  std::map<int, Connection> open_;
};

}  // namespace app::manager
