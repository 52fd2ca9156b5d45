#pragma once

#include <exception>
#include <granule/core/function_ref.hpp>
#include <granule/core/post/muster.hpp>
#include <granule/core/seconds.hpp>
#include <limits>
#include <set>
#include <string>

namespace granule::post {

/// A timeout under which a rank names those that it waits for, and then goes on waiting.
inline constexpr Seconds without_abort{std::numeric_limits<double>::infinity()};

/// Spreads an error to every rank, and then leaves the transport as if nothing had happened.
///
/// A rank that fails sends a notice to all, unless it has had one. The lowest rank that sent
/// notices leads two roll calls. After the first, no rank writes letters any more; after the
/// second, every letter has been taken.
class Recovery {
 public:
  Recovery(Transport& transport, Muster& muster) : transport_(transport), muster_(muster) {}

  /// This rank's own error, or else a `RemoteError`. Null while all is well.
  const std::exception_ptr& failure() const { return failure_; }

  /// Tells all ranks of `error`, unless a failure is known already. Does not block.
  void fail(const std::exception_ptr& error);
  /// Takes in a notice, or a signal of the roll calls or of a muster.
  void hear(Letter& signal);

  /// After a failure, drops all letters until it is `done`, so that no rank is left sending to this
  /// one. The `timeout` is as for `settle`.
  void drop_letters_until(Seconds timeout, FunctionRef<bool()> done);
  /// Collective, after a failure. Returns the failure, and forgets it. While ranks are missing it
  /// prints who they are, and after `timeout` it aborts the job. `Seconds::max()` does neither.
  std::exception_ptr settle(Seconds timeout);

 private:
  void roll_call(Seconds timeout);
  void complain(const char* outcome) const;

  Transport& transport_;
  Muster& muster_;
  std::exception_ptr failure_;
  int leader_ = 0;
  bool sent_notices_ = false;
  std::string message_;
  std::set<int> ready_;
  bool released_ = false;
  bool complained_ = false;
};

}  // namespace granule::post
