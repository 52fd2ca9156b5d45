#pragma once

#include <granule/channel/hub.hpp>
#include <granule/channel/ring.hpp>
#include <granule/channel/shared_memory.hpp>
#include <granule/core/codec.hpp>

namespace granule::channel {

/// The reading end of a link. One thread at a time may use it.
///
/// `take` a parcel, `get` its items, and `release` it; `repay` then gives the writer room for more.
class Inlet final : private codec::PartSource {
 public:
  /// In place of a position.
  static constexpr std::uint64_t nothing = -1;

  /// Get one from a `Hub`.
  Inlet(Hub& hub, int peer, std::uint64_t link) : hub_(hub), peer_(peer), link_(link) {}

  /// The first position of the next parcel, or `nothing` if none has arrived.
  std::uint64_t next_position() const { return next_position_; }
  /// The positions in parcels that have arrived and are yet to be taken.
  std::uint64_t backlog() const { return backlog_; }
  /// How the writer closed the link, if it has. Parcels may still be waiting.
  Farewell farewell() const { return heard_; }
  /// Whether no parcel is waiting and none will come.
  bool is_drained() const { return heard_ != Farewell::none && next_position_ == nothing; }

  /// Starts on the next parcel, which must have arrived. The last one must have been released.
  Docket take();
  std::uint32_t items_left() const { return items_left_; }
  template <class T>
  T get() {
    --items_left_;
    return codec::decode<T>(reader_);
  }
  template <class T>
  void get_into(T& item) {
    --items_left_;
    codec::decode(reader_, item);
  }
  /// Adds the rest of the parcel to the outlet's new run, without decoding it, and ends that run.
  void forward_to(Outlet& outlet);
  /// The seconds spent waiting for large parts since the last call.
  double take_fetching_time() { return std::exchange(fetching_time_, 0); }
  /// Ends the parcel, if one was taken. `busy` is the seconds that its items took.
  void release(double busy);

  /// Whether released parcels are yet to be repaid, and whether they are worth a letter.
  bool owes() const { return owed_.parcels > 0; }
  bool owes_much() const;
  /// If false, what is owed is too little to fill the smallest window of a `Sender`.
  bool may_hold_up_writer() const;
  void repay();

  /// Drops what is unread, and closes the link for good. Does not wait.
  void close(Farewell farewell = Farewell::orderly);

 private:
  friend class Hub;

  struct Parcel {
    /// Only its parts are left in it.
    post::Letter letter;
    /// What followed the docket.
    std::vector<std::byte> contents;
    Docket docket;
    double arrived_at;
  };

  /// Those of the current parcel's item.
  codec::PartSource& large_parts();
  std::size_t next_part_size() const override;
  void fetch_part(void* into) override;

  // These need the hub's lock.
  /// Adds the rest of a letter to the contents of the next parcel.
  void gather(codec::Reader reader);
  void hear_parcel(post::Letter letter, codec::Reader reader);
  void hear_offer(const SharedMemory::Address& address);
  void hear_end(Farewell farewell);
  void say_farewell(Farewell farewell);
  /// Fetches the parts that have waited long for the reader. Returns whether any are on their way.
  bool tend(double now);
  void drop_all();
  bool is_spent() const {
    return closed_by_reader_ && heard_ != Farewell::none && waiting_.empty();
  }

  Hub& hub_;
  int peer_;
  std::uint64_t link_;

  std::optional<Parcel> current_;
  codec::Reader reader_{{}};
  RingReader ring_reader_{nullptr};
  std::uint32_t items_left_ = 0;
  std::unique_ptr<std::byte[]> large_body_;
  double fetching_time_ = 0;
  /// The part of the current parcel's fetching that a wider window would hide.
  double latency_ = 0;
  double released_at_ = 0;
  Credit owed_;
  std::size_t owed_bytes_ = 0;
  double owed_since_ = 0;
  std::uint32_t writers_unread_ = 0;

  // Guarded by the hub's lock.
  std::unique_ptr<SharedMemory> ring_;
  std::deque<Parcel> waiting_;
  std::vector<std::byte> gathered_;
  /// Fresh memory for each parcel would cost page faults.
  std::vector<std::vector<std::byte>> spare_contents_;
  /// How many at the front of `waiting_` have no part left with the writer.
  std::size_t complete_ = 0;
  /// Whether a reader has asked for it. If not, only the writer's letters have made it.
  bool is_claimed_ = false;
  bool said_farewell_ = false;
  bool closed_by_reader_ = false;

  std::atomic<std::uint64_t> next_position_ = nothing;
  std::atomic<std::uint64_t> backlog_ = 0;
  std::atomic<Farewell> heard_ = Farewell::none;
  /// When the reader last had a part, or infinity while it fetches one.
  std::atomic<double> fetched_at_ = 0;
};

}  // namespace granule::channel
