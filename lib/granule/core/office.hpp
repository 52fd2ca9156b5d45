#pragma once

#include <bit>
#include <bitset>
#include <granule/core/door.hpp>
#include <granule/core/group.hpp>
#include <granule/core/post/mailbox.hpp>
#include <map>
#include <thread>

namespace granule {

/// What Granule keeps for one of the caller's communicators, from the first call on it until it is
/// freed or MPI ends: a private duplicate, its mailbox, and the calls that are open.
class Office {
 public:
  /// Collective, the first time, and inside a kernel that runs on another communicator.
  static Door door_of(MPI_Comm comm);

  explicit Office(MPI_Comm duplicate) : duplicate_(duplicate), mailbox_(duplicate) {}

  post::Mailbox& mailbox() { return mailbox_; }
  /// False once the communicator has been freed or MPI has ended.
  bool is_open() const { return duplicate_ != MPI_COMM_NULL; }
  std::size_t open_calls() const { return depths_.count(); }

  /// Opens a call, and returns its depth, which no other open call has.
  int enter();
  void leave(int depth);

  /// Collective. Returns a communicator of `comm`'s ranks from `skipped` on, for the caller's own
  /// use, or null on the ranks before them. `group` is all of `comm`.
  MPI_Comm lend(const Door& door, MPI_Comm comm, Group& group, int skipped);

  /// Collective. Gives every rank of `group` the `value` of its rank 0, and throws if a message was
  /// never received. `type` tells different calls apart.
  void agree(const Group& group, std::span<std::byte> value, std::uint32_t type);
  /// The same, as the end of the outermost call.
  void conclude(int depth, std::span<std::byte> value = {}, std::uint32_t type = 0);
  /// Ends the outermost call where no exception may be thrown. An error waits for `settle`.
  void conclude_quietly(int depth) noexcept;

  /// Collective, after a failure. Makes the office usable again, and returns the failure.
  std::exception_ptr settle();
  /// After a failure that will be settled later. Frees the ranks that send to this one meanwhile:
  /// with a thread, if MPI allows one, and otherwise for as long as the notice may take to spread.
  void linger() noexcept;
  /// Ends that thread, if there is one.
  void stop_lingering() { porter_ = {}; }
  /// Collective. Ends what is still open, and frees the communicators. With `finalizing`, it first
  /// waits for all ranks, and fails the calls that they make without this one.
  void close(bool finalizing = false);

 private:
  int outermost() const { return std::countr_zero(depths_.to_ulong()); }
  void free_lent();
  bool see_off();

  MPI_Comm duplicate_;
  post::Mailbox mailbox_;
  /// Room for another rank's value, during `agree`.
  std::vector<std::byte> proposed_;
  std::bitset<post::Lane::depths> depths_;
  /// By the first rank of the parent, and the ranks skipped.
  std::map<std::pair<int, int>, MPI_Comm> lent_;
  std::jthread porter_;
};

}  // namespace granule
