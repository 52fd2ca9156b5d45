#include "socket.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <granule/core/mpi.hpp>
#include <system_error>
#include <utility>

namespace bench {
namespace {

auto check_socket(auto result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "socket");
  return result;
}

}  // namespace

Socket::Socket() : descriptor_(check_socket(::socket(AF_INET, SOCK_STREAM, 0))) {
  bool sends = granule::rank_in(MPI_COMM_WORLD) == 0;
  sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* address = reinterpret_cast<sockaddr*>(&loopback);
  socklen_t size = sizeof loopback;
  if (!sends) {
    check_socket(::bind(descriptor_, address, size));
    check_socket(::listen(descriptor_, 1));
    check_socket(::getsockname(descriptor_, address, &size));
  }
  MPI_Bcast(&loopback, sizeof loopback, MPI_BYTE, 1, MPI_COMM_WORLD);
  if (sends) {
    check_socket(::connect(descriptor_, address, size));
  } else {
    ::close(std::exchange(descriptor_, check_socket(::accept(descriptor_, nullptr, nullptr))));
  }
}

Socket::~Socket() { ::close(descriptor_); }

void Socket::send(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    bytes = bytes.subspan(check_socket(::send(descriptor_, bytes.data(), bytes.size(), 0)));
  }
}

// It polls, as MPI does, which spares the sender from waking it.
void Socket::receive(std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    ssize_t count = ::recv(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count == 0) throw std::runtime_error("an item was cut short");
    if (count > 0 || errno != EAGAIN) bytes = bytes.subspan(check_socket(count));
  }
}

}  // namespace bench
