#include "host/streams.hpp"

#include <fmt/format.h>

#include <cstring>

#include "grid/protocol.hpp"

namespace app::host {

void LineCutter::add(std::string_view bytes) {
  while (true) {
    const std::size_t end = bytes.find('\n');
    line_ += bytes.substr(0, std::min(end, grid::largest_log_line - line_.size()));
    if (end == std::string_view::npos) return;
    on_line_(line_);
    line_.clear();
    bytes.remove_prefix(end + 1);
  }
}

void LineCutter::finish() {
  if (!line_.empty()) add("\n");
}

void EventCutter::add(std::string_view bytes) {
  unread_ += bytes;
  std::string_view rest = unread_;
  for (rank::EventHeader header{}; rest.size() >= sizeof header;) {
    std::memcpy(&header, rest.data(), sizeof header);
    // A preview has a request to itself; the others share one, and may grow when written again.
    const std::size_t most = grid::largest_body / (header.event == rank::Event::preview ? 1 : 16);
    if (header.size > most)
      throw std::invalid_argument(fmt::format("it has {} bytes, of {} at most", header.size, most));
    if (rest.size() < sizeof header + header.size) break;
    on_event_(header.event, rest.substr(sizeof header, header.size));
    rest.remove_prefix(sizeof header + header.size);
  }
  unread_.erase(0, unread_.size() - rest.size());
}

}  // namespace app::host
