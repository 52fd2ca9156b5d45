#pragma once

#include <granule/channel/directory.hpp>
#include <granule/channel/inlet.hpp>

namespace granule {
namespace channel {

/// All of a `Receiver` that does not depend on the type of its items.
class ReceivingEnd {
 public:
  ReceivingEnd(MPI_Comm comm, int from, int tag, std::uint32_t type);
  ReceivingEnd(const ReceivingEnd&) = delete;
  ReceivingEnd& operator=(const ReceivingEnd&) = delete;
  ~ReceivingEnd();

  /// Waits for an item. Returns false at the end of the stream.
  bool has_item() { return inlet_->items_left() > 0 || take_parcel(); }
  auto decode(auto get) {
    try {
      auto result = get(*inlet_);
      if (inlet_->items_left() == 0) finish_parcel();
      return result;
    } catch (...) {
      close(Farewell::broken);  // There is no telling where the next item starts.
      throw;
    }
  }
  void close(Farewell farewell = Farewell::orderly);

 private:
  bool take_parcel();
  void finish_parcel();

  Connection connection_;
  std::shared_ptr<Inlet> inlet_;
  int from_;
  std::uint32_t type_;
  double taken_at_ = 0;
  std::optional<double> finished_at_;
  /// The seconds that the caller spent on the last parcel's last item. They count with this parcel.
  double carried_over_ = 0;
  Farewell closed_ = Farewell::none;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace channel

/// Reads the stream of items that a `Sender` writes. One thread at a time may use it.
template <class T>
class Receiver {
 public:
  /// Not collective, and does not wait. See `Sender` for how the two pair up.
  Receiver(MPI_Comm comm, int from, int tag = 0)
      : end_(std::make_unique<channel::ReceivingEnd>(comm, from, tag, codec::type_id<T>())) {}

  /// Waits for the next item. Returns nothing once the sender has closed and all have been read; if
  /// an exception closed it, throws `RemoteError` instead.
  std::optional<T> read() {
    if (!end_->has_item()) return std::nullopt;
    return end_->decode([](channel::Inlet& inlet) { return inlet.get<T>(); });
  }
  /// The same, but it reuses the memory of `item`, and returns false at the end.
  bool read(T& item) {
    return end_->has_item() && end_->decode([&](channel::Inlet& inlet) {
      inlet.get_into(item);
      return true;
    });
  }

  /// Drops all further items, and tells the sender. Does not wait. The destructor does the same,
  /// but while an exception unwinds it makes the sender throw.
  void close() { end_->close(); }

 private:
  std::unique_ptr<channel::ReceivingEnd> end_;
};

}  // namespace granule
