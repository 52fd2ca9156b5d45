#pragma once

#include <granule/channel/directory.hpp>
#include <granule/channel/outlet.hpp>

namespace granule {
namespace channel {

/// All of a `Sender` that does not depend on the type of its items.
class SendingEnd {
 public:
  SendingEnd(MPI_Comm comm, int to, int tag, const ChannelOptions& options, std::uint32_t type);
  SendingEnd(const SendingEnd&) = delete;
  SendingEnd& operator=(const SendingEnd&) = delete;
  ~SendingEnd();

  Outlet& outlet() { return *outlet_; }
  /// Waits for room, and opens a run. Returns false if the receiver has closed its end.
  bool open_run();
  void flush();
  void close();

 private:
  /// Returns false if the receiver has closed its end, and throws if it has ended in any other way.
  bool wait_until(bool (Outlet::*is_ready)() const) const;

  Connection connection_;
  std::shared_ptr<Outlet> outlet_;
  int to_;
  bool closed_ = false;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace channel

/// Writes a stream of items to a `Receiver` on another rank, or on this one. It works like a
/// blocking stream, but items travel while the caller goes on. One thread at a time may use it.
template <class T>
class Sender {
 public:
  /// Not collective, and does not wait. The nth `Sender` to a rank pairs with that rank's nth
  /// `Receiver` from this one, among those with the same `comm` and `tag`.
  Sender(MPI_Comm comm, int to, const ChannelOptions& options = {}, int tag = 0)
      : end_(std::make_unique<channel::SendingEnd>(comm, to, tag, options, codec::type_id<T>())) {}

  /// Waits only while all buffers are full. The item leaves within about a millisecond, whatever
  /// the caller does next. Returns false, and drops the item, once the receiver is known to have
  /// closed; throws `RemoteError` if an exception closed it.
  bool write(const T& item) { return put(item); }
  /// The same, but the item's large arrays can travel from where they are, with no copy.
  bool write(T&& item) { return put(std::move(item)); }

  /// Sends the current batch now. Does not wait.
  void flush() { end_->flush(); }
  /// Ends the stream, and waits until all items have left this rank. The destructor does the same,
  /// but while an exception unwinds it waits for nothing, and makes the receiver throw.
  void close() { end_->close(); }

 private:
  template <class Item>
  bool put(Item&& item) {
    channel::Outlet& outlet = end_->outlet();
    if (!outlet.is_open() && !end_->open_run()) [[unlikely]] {
      return false;
    }
    outlet.put(std::forward<Item>(item));
    return true;
  }

  std::unique_ptr<channel::SendingEnd> end_;
};

}  // namespace granule
