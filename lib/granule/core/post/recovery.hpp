#pragma once

#include <exception>
#include <granule/core/post/transport.hpp>
#include <granule/core/seconds.hpp>
#include <set>
#include <string>

namespace granule::post {

/// Spreads an error to every rank, and then leaves the transport as if nothing had happened.
///
/// A rank that fails sends a notice to all, unless it has had one. The lowest rank that sent
/// notices leads two roll calls. After the first, no rank writes letters any more; after the
/// second, every letter has been taken.
class Recovery {
 public:
  explicit Recovery(Transport& transport) : transport_(transport) {}

  /// This rank's own error, or else a `RemoteError`. Null while all is well.
  const std::exception_ptr& failure() const { return failure_; }

  /// Tells all ranks of `error`, unless a failure is known already. Does not block.
  void fail(const std::exception_ptr& error);
  /// Takes in a notice, or a signal of the roll calls.
  void hear(Letter& signal);

  /// After a failure, drops all letters until only `count` awaited ones are left.
  void finish_awaited(std::size_t count, Seconds timeout);
  /// After a failure, drops letters for as long as its notice may take to spread, so that no rank
  /// is left sending to this one. For a rank that returns to the caller's code before it settles.
  void linger();
  /// Collective, after a failure. Returns the failure, and forgets it. While ranks are missing it
  /// prints who they are, and after `timeout` it aborts the job. `Seconds::max()` does neither.
  std::exception_ptr settle(Seconds timeout);

 private:
  template <class Done>
  void drop_letters_until(Seconds timeout, Done done);
  void roll_call(Seconds timeout);
  void complain(const char* outcome) const;

  Transport& transport_;
  std::exception_ptr failure_;
  int leader_ = 0;
  bool sent_notices_ = false;
  std::string message_;
  std::set<int> ready_;
  bool released_ = false;
  bool complained_ = false;
};

}  // namespace granule::post
