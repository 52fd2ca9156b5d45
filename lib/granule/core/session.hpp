#pragma once

#include <granule/core/door.hpp>
#include <granule/core/group.hpp>
#include <granule/core/seconds.hpp>

namespace granule {

/// One Granule call on a communicator, from start to end: the scope of the error rule.
///
/// A call made while another is open on the same ranks is nested. It shares the outer call's fate:
/// an error in it fails both, and only the outer one waits for all ranks.
class Session {
 public:
  /// Collective.
  explicit Session(MPI_Comm comm, Seconds error_timeout = default_error_timeout);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// Ends a session that is still open, without throwing. While an exception unwinds it only tells
  /// the other ranks, and leaves the rest to the next call or to `MPI_Finalize`.
  ~Session();

  /// The communicator's ranks from `skipped` on.
  Group group(post::Traffic traffic = post::Traffic::library, int skipped = 0) const {
    return {mailbox(), {depth_, traffic}, door_.first + skipped};
  }
  post::Mailbox& mailbox() const { return *mailbox_; }
  /// Collective. A communicator of the same ranks, for the caller's own MPI calls.
  MPI_Comm lend_communicator(int skipped);

  /// Runs `body`, which must end by closing the session. If any rank throws, every rank does.
  template <class Body>
  auto guard(Body body) {
    std::exception_ptr error;
    try {
      return body();
    } catch (...) {
      error = std::current_exception();
    }
    rethrow_on_all_ranks(error);  // It waits, so like `Messenger::overlap` it leaves the handler.
  }

  /// Declares that the caller's code has returned on this rank, so that none may wait for it.
  void mark_returned() const;

  /// Collective. Gives every rank the plain `value` of rank 0. Throws if a message was never
  /// received.
  template <class T>
  void agree(T& value) {
    agree(std::as_writable_bytes(std::span(&value, 1)), codec::type_id<T>());
  }

  /// The same, as the session's end.
  template <class T>
  void close(T& value) {
    close(std::as_writable_bytes(std::span(&value, 1)), codec::type_id<T>());
  }
  /// Collective, if the session is the outermost.
  void close();

  /// Throws `Error` if the communicator has been freed or MPI has ended.
  void expect_open() const;

 private:
  void agree(std::span<std::byte> value, std::uint32_t type);
  void close(std::span<std::byte> value, std::uint32_t type);
  bool is_outermost() const;
  void leave();
  [[noreturn]] void rethrow_on_all_ranks(const std::exception_ptr& error);

  MPI_Comm comm_;
  Door door_;
  post::Mailbox* mailbox_;
  int depth_ = 0;
  bool open_ = true;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

/// Collective. Calls `body(group)` on every rank of `comm`, under the error rule, and returns what
/// it returns.
template <class Body>
auto collectively(MPI_Comm comm, Body body) {
  Session session(comm);
  return session.guard([&] {
    Group group = session.group();
    if constexpr (std::is_void_v<decltype(body(group))>) {
      body(group);
      session.close();
    } else {
      auto result = body(group);
      session.close();
      return result;
    }
  });
}

}  // namespace granule
