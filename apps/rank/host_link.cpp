#include "rank/host_link.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "rank/sockets.hpp"

namespace app::rank {
namespace {

void print(Event event, std::string_view body) {
  constexpr std::array names{"wired",    "running", "progress",         "preview", "report",
                             "finished", "failed",  "failed_elsewhere", "cut_off"};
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
  close_listening_sockets();
  send(Event::wired);
  if (!receive(Command::load)) throw std::runtime_error("the host did not seal the sandbox");
}

void HostLink::on_stop(std::function<void()> stop) {
  if (!socket_) return;
  listener_ = std::jthread([this, stop = std::move(stop)] {
    const ConnectionWatch connections;
    for (pollfd daemon{socket_.descriptor(), POLLIN};;) {
      if (::poll(&daemon, 1, 250) > 0) {
        if (!receive(Command::stop)) return;
        stop();
      }
      if (const std::string peer = connections.silent_peer(); !peer.empty())
        return send(Event::cut_off, peer);
    }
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
