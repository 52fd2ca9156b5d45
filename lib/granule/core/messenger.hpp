#pragma once

#include <functional>
#include <granule/core/erased.hpp>
#include <granule/core/error.hpp>
#include <granule/core/platform.hpp>
#include <granule/core/post/label.hpp>

namespace granule {
namespace post {

class Letter;
class Mailbox;

}  // namespace post

/// In place of a rank, skips that side of a send or a shift.
inline constexpr int nobody = -1;

/// Typed messages among some evenly spaced ranks of a mailbox, numbered from 0: the half of a
/// `Group` that is not collective. It is a light handle, valid during its Granule call.
///
/// Every operation counts its time and bytes, and throws if any rank has failed. An exception that
/// arises inside one fails the whole call on every rank, even if it is caught.
class Messenger {
 public:
  /// All ranks of `mailbox` from `first` on.
  Messenger(post::Mailbox& mailbox, post::Lane lane, int first);

  int rank() const { return rank_; }
  int size() const { return size_; }
  post::Mailbox& mailbox() const { return *mailbox_; }
  post::Lane lane() const { return lane_; }
  /// The mailbox's number for `rank`. Throws `Error` if there is no such rank.
  int address_of(int rank) const {
    if (rank < 0 || rank >= size_) throw_no_such_rank(rank);
    return first_ + rank * stride_;
  }

  /// Returns once `value` may be changed. That may wait until `to` is inside a Granule call, but
  /// not until it receives, so a ring of sends cannot deadlock.
  template <class T>
  void send(int to, const T& value) {
    send_erased(to, Outbound::of(value));
  }

  /// Sends a copy of `value`, and returns at once.
  template <class T>
  void send_copy(int to, const T& value) {
    send_erased_copy(to, Outbound::of(value));
  }

  /// `T` must be the type that was sent.
  template <class T>
  T receive(int from) {
    std::optional<T> received;
    receive_erased(from, Inbound::anew(received));
    return std::move(*received);
  }

  /// Reuses the memory of `into`. A span must have the length that was sent.
  template <class T>
  void receive_into(int from, T&& into) {
    receive_erased(from, Inbound::into(into));
  }

  /// Sends `value`, and returns what the other rank sent.
  template <class T>
  codec::Owned<T> exchange(int with, const T& value) {
    std::optional<codec::Owned<T>> received;
    shift_erased(with, Outbound::of(value), with, Inbound::anew(received));
    return std::move(*received);
  }

  /// Sends to one rank while receiving from another. `value` and `into` may be the same.
  template <class T, class Into>
  void shift(int to, const T& value, int from, Into&& into) {
    shift_erased(to, Outbound::of(value), from, Inbound::into(into),
                 from == nobody || !may_overlap(value, into));
  }

  /// Runs `body` as one operation, and then waits for all that it has posted.
  void overlap(FunctionRef<void()> body);

  /// Starts a send, only inside `overlap`. With `borrow`, `value` must outlive that `overlap`.
  template <class T>
  void post(int to, const T& value, bool borrow = true) {
    post_erased(to, Outbound::of(value), borrow);
  }

  // The same, for values whose types have been erased.
  void send_erased(int to, const Outbound& value);
  void send_erased_copy(int to, const Outbound& value);
  void receive_erased(int from, const Inbound& into);
  void shift_erased(int to, const Outbound& value, int from, const Inbound& into,
                    bool borrow = true);
  void post_erased(int to, const Outbound& value, bool borrow = true);

 protected:
  /// A copy for one collective, whose letters keep apart from all others.
  Messenger for_collective(post::Purpose purpose) const {
    Messenger copy = *this;
    copy.lane_ = lane_.collective();
    copy.purpose_ = purpose;
    return copy;
  }
  void narrow(int first, int count, int stride);
  void switch_lane(post::Lane lane) { lane_ = lane; }

 private:
  template <class Body>
  void operate(const Body& body);
  void collect(int from, const Inbound& into);

  // The memory in which a value's contents lie, or nothing if they may lie anywhere.
  template <class T>
  static std::optional<codec::Bytes> extent_of(const T& value) {
    if constexpr (std::ranges::contiguous_range<const T>) {
      using Element = codec::detail::ElementOf<const T>;
      if constexpr (std::is_same_v<Element, codec::Owned<Element>>) {
        return std::as_bytes(std::span(std::ranges::data(value), std::ranges::size(value)));
      }
    } else if constexpr (std::is_same_v<T, codec::Owned<T>>) {
      return std::as_bytes(std::span(std::addressof(value), 1));
    }
    return std::nullopt;
  }

  template <class T, class Into>
  static bool may_overlap(const T& value, const Into& into) {
    auto sent = extent_of(value);
    auto filled = extent_of(into);
    if (!sent || !filled) return true;
    return std::less{}(sent->data(), filled->data() + filled->size()) &&
           std::less{}(filled->data(), sent->data() + sent->size());
  }

  [[noreturn]] void throw_no_such_rank(int rank) const;
  [[noreturn]] void throw_unexpected(const post::Letter& letter, std::uint32_t type) const;

  post::Mailbox* mailbox_;
  post::Lane lane_;
  post::Purpose purpose_ = post::Purpose::message;
  int first_;
  int stride_ = 1;
  int size_;
  int rank_;
};

}  // namespace granule
