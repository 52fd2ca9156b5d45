#include <fmt/format.h>

#include <granule/channel/directory.hpp>
#include <granule/channel/sender.hpp>
#include <granule/channel/wait_for_peer.hpp>

namespace granule::channel {

SendingEnd::SendingEnd(MPI_Comm comm, int to, int tag, const ChannelOptions& options,
                       std::uint32_t type)
    : to_(to) {
  Window window(Role::standalone, options);
  auto [hub, peer, link] = connect(comm, to, tag, Direction::out);
  hub_ = hub;
  outlet_ = hub->outlet(peer, link);
  outlet_->set_up(type, window);
}

SendingEnd::~SendingEnd() {
  try {
    std::uncaught_exceptions() > exceptions_at_start_ ? outlet_->close(Farewell::broken) : close();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a caller who wants to know calls close().
  }
}

bool SendingEnd::is_heard() const {
  if (outlet_->farewell() == Farewell::broken) {
    throw RemoteError(to_, fmt::format("an error ended the Receiver on rank {}", to_));
  }
  return outlet_->farewell() != Farewell::orderly;
}

bool SendingEnd::open_run() {
  if (closed_) throw Error("the Sender has been closed");
  hub_->poll();
  wait_for_peer(*hub_, [&] { return !is_heard() || outlet_->has_room(); });
  if (!is_heard()) return false;
  outlet_->open(outlet_->position());
  return true;
}

void SendingEnd::flush() { outlet_->flush(); }

void SendingEnd::close() {
  if (std::exchange(closed_, true)) return;
  outlet_->close();
  wait_for_peer(*hub_, [&] { return !is_heard() || outlet_->has_sent_all(); });
  outlet_->free_sent_items();
}

}  // namespace granule::channel
