#pragma once

#include <cstddef>
#include <span>

namespace bench {

/// A bare TCP connection over the loopback interface, from rank 0 to rank 1: the least that any
/// library must pay there.
class Socket {
 public:
  /// Collective.
  Socket();
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  void send(std::span<const std::byte> bytes) const;
  void receive(std::span<std::byte> bytes) const;

 private:
  int descriptor_;
};

}  // namespace bench
