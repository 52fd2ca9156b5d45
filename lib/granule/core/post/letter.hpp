#pragma once

#include <deque>
#include <granule/core/codec/bytes.hpp>
#include <granule/core/mpi.hpp>
#include <granule/core/post/label.hpp>

namespace granule::post {

/// MPI counts in `int`, so a larger part travels in pieces of this size.
inline constexpr std::size_t piece_size = 64 << 20;

/// A part that is being received, or has been, before it is read.
struct Prefetched {
  std::unique_ptr<std::byte[]> data;
  std::size_t size;
  std::vector<MPI_Request> pieces;

  bool has_arrived();
  void await();
};

/// The large parts of a letter, which stay with their sender until they are fetched.
struct Manifest {
  MPI_Comm comm;
  int from;
  int tag;
  std::deque<std::size_t> sizes;
  /// The parts before those in `sizes`.
  std::deque<Prefetched> prefetched;

  /// Starts to receive all parts into memory of their own.
  void prefetch();
  /// Receives the next part. It cannot be interrupted, and need not be: the part is on its way.
  void fetch_next(std::byte* into);
  /// Receives all parts and drops them, which frees their sender.
  void discard();
};

/// A letter's parts as its reader sees them.
class Parts final : public codec::PartSource {
 public:
  /// Parts that are never read end up in `abandoned`, since a destructor must not communicate.
  Parts(Manifest manifest, std::deque<Manifest>& abandoned)
      : manifest_(std::move(manifest)), abandoned_(abandoned) {}
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts();

  std::size_t next_part_size() const override;
  void fetch_part(void* into) override;

  /// The next part, in memory of its own. One that was prefetched is not copied again.
  std::unique_ptr<std::byte[]> take_part();

  /// The bytes that the sender still holds.
  std::size_t unfetched_size() const;
  /// Fetches all parts before they are read, which frees the sender at the price of a copy.
  void absorb();
  /// The same, without waiting. Returns whether all have arrived.
  bool prefetch();

 private:
  Manifest manifest_;
  std::deque<Manifest>& abandoned_;
};

/// A message that has arrived. Its body lies in the transport's inbox, and lasts only until the
/// next letter is asked for, unless `keep` is called.
class Letter {
 public:
  Letter(int from, Label label, codec::Bytes body) : from_(from), label_(label), body_(body) {}

  /// With `body_apart`, the first part is the body.
  void attach(std::unique_ptr<Parts> parts, bool body_apart);
  void keep();

  int from() const { return from_; }
  const Label& label() const { return label_; }
  /// The bytes of the body and of all parts.
  std::size_t size() const { return body_.size() + parts_size_; }
  /// Null if the letter has none.
  Parts* parts() const { return parts_.get(); }

  /// Call it once. The letter must outlive the reader.
  codec::Reader open() {
    if (body_apart_) fetch_body();
    return codec::Reader(body_, parts_.get());
  }

 private:
  void fetch_body();

  int from_;
  Label label_;
  bool body_apart_ = false;
  codec::Bytes body_;
  std::size_t parts_size_ = 0;
  std::unique_ptr<std::byte[]> storage_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace granule::post
