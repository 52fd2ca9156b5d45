#include "rank/host_link.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>

namespace app::rank {
namespace {

using granule::files::File;

bool is_listening(int descriptor) {
  int listening = 0;
  socklen_t size = sizeof listening;
  return ::getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listening, &size) == 0 &&
         listening != 0;
}

/// MPI goes on polling its listening sockets, so each is replaced by something that is never ready.
void stop_listening() {
  const File silent(::eventfd(0, EFD_CLOEXEC), "an event");
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    if (is_listening(descriptor) && ::dup3(silent.descriptor(), descriptor, O_CLOEXEC) < 0)
      granule::files::throw_system_error("close", "MPI's port");
  }
}

void print(Event event, std::string_view body) {
  constexpr std::array names{"wired",  "running",  "progress", "preview",
                             "report", "finished", "failed",   "failed_elsewhere"};
  fmt::print("{} {}\n", names.at(static_cast<std::size_t>(event)),
             event == Event::preview ? std::to_string(body.size()) : body);
}

}  // namespace

HostLink::HostLink(const Job& job) : socket_(job.link, "the link to the host") {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

HostLink::~HostLink() {
  if (socket_) ::shutdown(socket_.descriptor(), SHUT_RD);
}

void HostLink::seal() {
  if (!socket_) return;
  stop_listening();
  send(Event::wired);
  if (!receive(Command::load)) throw std::runtime_error("the host did not seal the sandbox");
}

void HostLink::on_stop(std::function<void()> stop) {
  if (!socket_) return;
  listener_ = std::jthread([this, stop = std::move(stop)] {
    if (receive(Command::stop)) stop();
  });
}

void HostLink::send(Event event, std::string_view body) {
  const std::scoped_lock lock(sending_);
  if (!socket_) return print(event, body);
  const EventHeader header{event, static_cast<std::uint32_t>(body.size())};
  socket_.write({reinterpret_cast<const char*>(&header), sizeof header});
  socket_.write(body);
}

bool HostLink::receive(Command expected) const {
  char command = 0;
  return TEMP_FAILURE_RETRY(::read(socket_.descriptor(), &command, 1)) == 1 &&
         static_cast<Command>(command) == expected;
}

}  // namespace app::rank
