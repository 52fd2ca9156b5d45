#include "host/descriptors.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace app::host {
namespace {

/// One byte, with room for a few descriptors to travel beside it.
struct Parcel {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(8 * sizeof(int))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

}  // namespace

int checked(int result, std::string_view action, std::string_view subject) {
  if (result < 0) granule::files::throw_system_error(action, subject);
  return result;
}

std::pair<File, File> socket_pair(const std::string& label) {
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "create", label);
  return {File(ends[0], label), File(ends[1], label)};
}

void send_descriptors(const File& socket, const std::vector<int>& descriptors) {
  const std::size_t size = descriptors.size() * sizeof(int);
  Parcel parcel;
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  *header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), descriptors.data(), size);
  parcel.message.msg_controllen = CMSG_SPACE(size);
  if (::sendmsg(socket.descriptor(), &parcel.message, MSG_NOSIGNAL) < 0)
    granule::files::throw_system_error("write", socket.label());
}

std::vector<File> receive_descriptors(const File& socket) {
  Parcel parcel;
  if (::recvmsg(socket.descriptor(), &parcel.message, MSG_CMSG_CLOEXEC) <= 0) return {};
  const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  if (header == nullptr) return {};
  std::vector<int> descriptors((header->cmsg_len - CMSG_LEN(0)) / sizeof(int));
  std::memcpy(descriptors.data(), CMSG_DATA(header), descriptors.size() * sizeof(int));
  std::vector<File> files;
  files.reserve(descriptors.size());
  for (int descriptor : descriptors) files.emplace_back(descriptor, socket.label());
  return files;
}

std::string read_available(const File& file) {
  pollfd waiting{.fd = file.descriptor(), .events = POLLIN};
  if (::poll(&waiting, 1, 0) <= 0) return {};
  std::string bytes(1 << 16, '\0');
  bytes.resize(std::max<ssize_t>(::read(file.descriptor(), bytes.data(), bytes.size()), 0));
  return bytes;
}

std::string path_of(const File& file) {
  return "/proc/self/fd/" + std::to_string(file.descriptor());
}

}  // namespace app::host
