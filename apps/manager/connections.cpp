#include "manager/connections.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "manager/limits.hpp"

namespace app::manager {

bool Connections::add(int socket, const std::string& peer) {
  std::scoped_lock lock(mutex_);
  std::size_t strangers = std::ranges::count_if(open_, [&](const auto& entry) {
    return !entry.second.is_trusted && entry.second.peer == peer;
  });
  if (open_.size() >= limits::connections || strangers >= limits::connections_without_token)
    return false;
  open_[socket] = {peer};
  return true;
}

void Connections::remove(int socket) {
  std::scoped_lock lock(mutex_);
  open_.erase(socket);
  if (open_.empty()) emptied_.notify_all();
}

void Connections::trust(int socket) {
  std::scoped_lock lock(mutex_);
  open_.at(socket).is_trusted = true;
}

void Connections::allow(int socket, std::chrono::seconds time) {
  std::scoped_lock lock(mutex_);
  open_.at(socket).deadline = Clock::now() + time;
}

void Connections::drop_overdue() {
  std::scoped_lock lock(mutex_);
  auto now = Clock::now();
  for (const auto& [socket, connection] : open_) {
    if (connection.deadline < now) ::shutdown(socket, SHUT_RDWR);
  }
}

void Connections::drop_all() {
  std::unique_lock lock(mutex_);
  for (const auto& [socket, connection] : open_) ::shutdown(socket, SHUT_RDWR);
  emptied_.wait(lock, [&] { return open_.empty(); });
}

}  // namespace app::manager
