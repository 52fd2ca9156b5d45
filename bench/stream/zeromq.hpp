#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace bench {

/// A PUSH socket on rank 0 and a PULL socket on rank 1, over a Unix socket or loopback TCP.
class ZeroMq {
 public:
  /// Collective.
  explicit ZeroMq(bool uses_tcp);
  ZeroMq(const ZeroMq&) = delete;
  ZeroMq& operator=(const ZeroMq&) = delete;
  ~ZeroMq();

  void send(std::span<const std::byte> bytes);
  /// Makes no copy, so the bytes must last until they have been received.
  void send_lasting(std::span<const std::byte> bytes);
  /// The bytes last until the next call.
  std::span<const std::byte> receive();

 private:
  struct Message;

  void* context_;
  void* socket_;
  std::unique_ptr<Message> message_;
};

}  // namespace bench
