#pragma once

#include <bitset>
#include <granule/core/group.hpp>

namespace granule {

/// What Granule keeps for one of the caller's communicators, from the first call on it until it is
/// freed or MPI ends: a private duplicate, its mailbox, and the calls that are open.
class Office {
 public:
  /// How a communicator leads to an office.
  struct Door {
    std::shared_ptr<Office> office;
    /// The office's number for rank 0 of the communicator.
    int first = 0;
    /// Whether the office made the communicator, for a call that is still open.
    bool lent = false;
  };

  /// Collective, the first time.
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

  /// Collective. Combines `value` over `group`, and throws if a message was never received.
  template <class T, class Operation>
  T agree(const Group& group, T value, Operation operation);
  /// The same, as the end of the outermost call.
  template <class T, class Operation>
  T conclude(int depth, T value, Operation operation);
  /// Ends the outermost call where no exception may be thrown. An error waits for `settle`.
  void conclude_quietly(int depth) noexcept;

  /// Collective, after a failure. Makes the office usable again, and returns the failure.
  std::exception_ptr settle();
  /// After a failure that will be settled later. Frees the ranks that are sending to this one.
  void linger() noexcept;
  /// Collective. Ends what is still open, and frees the communicators. With `finalizing`, it first
  /// waits for all ranks, and fails the calls that they make without this one.
  void close(bool finalizing = false);

 private:
  int outermost() const { return std::countr_zero(depths_.to_ulong()); }
  void free_lent();
  bool see_off();

  MPI_Comm duplicate_;
  post::Mailbox mailbox_;
  std::bitset<post::Lane::depths> depths_;
  /// By the first rank of the parent, and the ranks skipped.
  std::map<std::pair<int, int>, MPI_Comm> lent_;
};

template <class T, class Operation>
T Office::agree(const Group& group, T value, Operation operation) {
  struct Tally {
    T value;
    std::int64_t unreceived;
  };
  Group closing = group.carrying(post::Traffic::closing);
  int depth = closing.lane().depth();
  return closing.overlap([&] {
    Tally tally = closing.all_reduce(Tally{value, mailbox_.balance(depth)}, [&](Tally a, Tally b) {
      return Tally{operation(a.value, b.value), a.unreceived + b.unreceived};
    });
    if (tally.unreceived != 0) mailbox_.throw_unreceived(depth, outermost());
    return tally.value;
  });
}

template <class T, class Operation>
T Office::conclude(int depth, T value, Operation operation) {
  Group all(mailbox_, {depth, post::Traffic::closing}, 0);
  mailbox_.set_progress(post::Progress::closing);
  T result = all.overlap([&] {
    mailbox_.finish_detached();
    return agree(all, value, operation);
  });
  mailbox_.next_epoch();
  return result;
}

}  // namespace granule
