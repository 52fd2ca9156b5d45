#pragma once

#include <granule/core/platform.hpp>
#include <granule/core/post/letter.hpp>
#include <optional>

namespace granule::post {

/// Carries letters between the ranks of a communicator, in order between any two.
///
/// A letter is one envelope, which holds its label and a small body, and any number of large parts.
/// One posted receive takes every envelope, so a rank that waits for one letter sees all others,
/// the news of an error among them. Not thread-safe.
class Transport {
 public:
  /// What this rank has traded with another since the last `forget_peers`.
  struct Peer {
    std::uint64_t sent = 0;     ///< See `Label::is_counted`.
    std::uint64_t arrived = 0;  ///< Likewise.
    bool written_to = false;    ///< By any letter or signal.
  };

  /// Uses every tag of `comm` from `first_tag` on.
  explicit Transport(MPI_Comm comm, int first_tag = 0);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  MPI_Comm comm() const { return comm_; }
  int rank() const { return rank_; }
  int size() const { return static_cast<int>(peers_.size()); }
  const Peer& peer(int rank) const { return peers_[rank]; }

  /// Starts the next letter. See `codec::Writer` for `borrow`.
  codec::Writer& draft(bool borrow);
  /// Sends the draft, and stacks it on the awaited letters. What it borrows must last until
  /// `awaited_down_to` has seen it go.
  void send_awaited(int to, Label label);
  /// Sends the draft with no one waiting for it. `owner` keeps alive what it borrows.
  void send_detached(int to, Label label, std::shared_ptr<const void> owner = nullptr);
  /// Sends a signal, detached. It counts as gone only once the other rank has taken it.
  void signal(int to, Purpose purpose, codec::Bytes body = {});

  std::size_t awaited_count() const { return awaited_.size(); }
  /// Unstacks awaited letters that have gone, and returns whether only `count` are left.
  bool awaited_down_to(std::size_t count);
  /// Lets go of detached letters that have gone, and returns how many are left.
  std::size_t detached_count();
  std::size_t bytes_in_flight() const { return bytes_in_flight_; }

  /// The next letter, if one has arrived.
  std::optional<Letter> poll();
  /// The same, after a pause if none has. A simulation blocks instead, until a letter arrives or
  /// one of the unfinished sends advances.
  std::optional<Letter> poll(platform::Wait& wait);

  /// Holds back each letter that arrives, to try out a long link on a short one. It lasts for
  /// the life of the transport. Not for SimGrid.
  void add_latency(double seconds) { added_latency_ = seconds; }

  /// Takes the parts of letters that were dropped unread, so that their senders can go on.
  void discard_abandoned();
  /// Starts the next outermost call. Letters that came early for it now appear.
  void next_epoch() { ++epoch_; }
  void forget_peers();
  /// Ends the posted receive. No letter may be on its way.
  void stop_listening();

 private:
  struct Held {
    Letter letter;
    /// The time before which it may not appear, or 0.
    double due;
  };
  struct Outgoing;
  using Outgoings = std::vector<std::unique_ptr<Outgoing>>;

  void send(int to, Label label, Outgoings& into);
  std::size_t send_parts(int to, Outgoing& outgoing);
  void recycle(std::unique_ptr<Outgoing> outgoing);
  void listen();
  Letter open_envelope(const MPI_Status& status);
  std::optional<Letter> admit(Letter letter);
  std::optional<Letter> take_held();

  MPI_Comm comm_;
  int rank_;
  std::vector<Peer> peers_;
  std::uint8_t epoch_ = 0;
  int envelope_tag_;
  int largest_tag_;
  int part_tag_;

  Outgoings spare_;
  Outgoings awaited_;
  Outgoings detached_;
  std::size_t bytes_in_flight_ = 0;

  std::unique_ptr<std::byte[]> inbox_;
  MPI_Request inbox_request_ = MPI_REQUEST_NULL;
  std::deque<Manifest> abandoned_;
  /// Letters for the next epoch, and those under `add_latency`.
  std::deque<Held> held_;
  double added_latency_ = 0;
};

}  // namespace granule::post
