#include <fmt/format.h>

#include <granule/channel/receiver.hpp>

namespace granule::channel {
namespace {

constexpr double patience_before_repaying = 50e-6;

}  // namespace

ReceivingEnd::ReceivingEnd(MPI_Comm comm, int from, int tag, std::uint32_t type)
    : connection_(connect(comm, from, tag, Direction::in)),
      inlet_(connection_.hub->inlet(connection_.peer, connection_.link)),
      from_(from),
      type_(type) {}

ReceivingEnd::~ReceivingEnd() {
  try {
    close(std::uncaught_exceptions() > exceptions_at_start_ ? Farewell::broken : Farewell::orderly);
  } catch (...) {  // NOLINT(bugprone-empty-catch): a caller who wants to know calls close().
  }
}

bool ReceivingEnd::take_parcel() {
  if (closed_ == Farewell::broken) throw Error("an earlier error has ended the Receiver");
  if (closed_ == Farewell::orderly) return false;
  carried_over_ = finished_at_ ? platform::now() - *finished_at_ : 0;
  if (inlet_->owes_much()) inlet_->repay();
  auto has_news = [&] { return inlet_->next_position() != Inlet::nothing || inlet_->is_drained(); };
  if (inlet_->may_hold_up_writer()) {
    // A writer that still has room is better off without a credit for every parcel.
    double deadline = platform::now() + (platform::simulated() ? 0 : patience_before_repaying);
    connection_.hub->wait_until([&] { return has_news() || platform::now() >= deadline; });
    if (!has_news()) inlet_->repay();
  }
  if (!connection_.wait_for_peer(has_news)) {
    throw Error(
        fmt::format("rank {} has ended without making the Sender for this Receiver", from_));
  }
  if (inlet_->is_drained()) {
    if (inlet_->farewell() != Farewell::broken) return false;
    throw RemoteError(from_, fmt::format("an error ended the Sender on rank {}", from_));
  }
  taken_at_ = platform::now();
  if (std::uint32_t sent = inlet_->take().type; sent != type_) {
    close(Farewell::broken);
    throw Error(fmt::format("a Receiver of {} was paired with a Sender of {} on rank {}",
                            codec::type_name(type_), codec::type_name(sent), from_));
  }
  return true;
}

// It cannot wait for the next read: the caller may first write to a rank that needs this buffer.
void ReceivingEnd::finish_parcel() {
  finished_at_ = platform::now();
  inlet_->release(carried_over_ + *finished_at_ - taken_at_);
  if (inlet_->may_hold_up_writer() && inlet_->owes_much()) inlet_->repay();
}

void ReceivingEnd::close(Farewell farewell) {
  if (closed_ != Farewell::none) return;
  closed_ = farewell;
  inlet_->close(farewell);
}

}  // namespace granule::channel
