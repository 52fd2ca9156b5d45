#include "rank/sockets.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <granule/files/file.hpp>

namespace app::rank {
namespace {

constexpr unsigned longest_silence_ms = 9000;

std::vector<int> sockets_with(int option, int wanted) {
  std::vector<int> sockets;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    int value = 0;
    socklen_t size = sizeof value;
    if (::getsockopt(descriptor, SOL_SOCKET, option, &value, &size) == 0 && value == wanted)
      sockets.push_back(descriptor);
  }
  return sockets;
}

void set_option(int socket, int level, int option, int value) {
  ::setsockopt(socket, level, option, &value, sizeof value);
}

bool is_silent(int socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  return ::getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 &&
         info.tcpi_retransmits + info.tcpi_probes >= 2 &&
         info.tcpi_last_ack_recv > longest_silence_ms;
}

}  // namespace

void close_listening_sockets() {
  // MPI goes on polling them, so each is replaced by something that is never ready.
  const granule::files::File never_ready(::eventfd(0, EFD_CLOEXEC), "an event");
  for (int socket : sockets_with(SO_ACCEPTCONN, 1)) {
    if (::dup3(never_ready.descriptor(), socket, O_CLOEXEC) < 0)
      granule::files::throw_system_error("close", "MPI's port");
  }
}

ConnectionWatch::ConnectionWatch() : sockets_(sockets_with(SO_PROTOCOL, IPPROTO_TCP)) {
  // An idle connection is probed each second, and the kernel does not give up before we do.
  for (int socket : sockets_) {
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 60);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  }
}

std::string ConnectionWatch::silent_peer() const {
  for (int socket : sockets_) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    if (!is_silent(socket) || ::getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) != 0)
      continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    return ::inet_ntop(AF_INET, &peer.sin_addr, text.data(), text.size());
  }
  return "";
}

}  // namespace app::rank
