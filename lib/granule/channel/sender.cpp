#include <fmt/format.h>

#include <granule/channel/sender.hpp>

namespace granule::channel {

SendingEnd::SendingEnd(MPI_Comm comm, int to, int tag, const ChannelOptions& options,
                       std::uint32_t type)
    : to_(to) {
  Window window(Role::standalone, options);
  connection_ = connect(comm, to, tag, Direction::out);
  outlet_ = connection_.hub->outlet(connection_.peer, connection_.link);
  outlet_->set_up(type, window);
}

SendingEnd::~SendingEnd() {
  try {
    std::uncaught_exceptions() > exceptions_at_start_ ? outlet_->close(Farewell::broken) : close();
  } catch (...) {  // NOLINT(bugprone-empty-catch): a caller who wants to know calls close().
  }
}

bool SendingEnd::wait_until(bool (Outlet::*is_ready)() const) const {
  bool is_there = connection_.wait_for_peer([&] {
    Farewell heard = outlet_->farewell();
    return (heard != Farewell::none && heard != Farewell::answer) || (*outlet_.*is_ready)();
  });
  if (!is_there || outlet_->farewell() == Farewell::absent) {
    throw Error(fmt::format("rank {} has ended without making the Receiver for this Sender", to_));
  }
  if (outlet_->farewell() == Farewell::broken) {
    throw RemoteError(to_, fmt::format("an error ended the Receiver on rank {}", to_));
  }
  return outlet_->farewell() != Farewell::orderly;
}

bool SendingEnd::open_run() {
  if (closed_) throw Error("the Sender has been closed");
  connection_.hub->poll();
  if (!wait_until(&Outlet::has_room)) return false;
  outlet_->open(outlet_->position());
  return true;
}

void SendingEnd::flush() { outlet_->flush(); }

void SendingEnd::close() {
  if (std::exchange(closed_, true)) return;
  outlet_->close();
  wait_until(&Outlet::has_sent_all);
  outlet_->free_sent_items();
}

}  // namespace granule::channel
