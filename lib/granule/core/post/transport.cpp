#include <algorithm>
#include <granule/core/memory.hpp>
#include <granule/core/post/transport.hpp>

// An envelope is: the body, unless it travels apart; for a letter with parts, their sizes and a
// PartList; and the Label.

namespace granule::post {
namespace {

constexpr std::size_t envelope_size = 63 << 10;  // From 64 KiB on, TCP costs a round trip more.
constexpr std::size_t most_spares = 64;
constexpr std::size_t largest_spare = 256 << 10;

struct PartList {
  int tag;
  std::uint16_t count;
  std::uint16_t body_apart;
};

template <class T>
T take_last(codec::Bytes& bytes) {
  T value;
  std::memcpy(&value, bytes.last(sizeof value).data(), sizeof value);
  bytes = bytes.first(bytes.size() - sizeof value);
  return value;
}

}  // namespace

struct Transport::Outgoing {
  codec::Writer writer;
  std::vector<MPI_Request> requests;
  std::shared_ptr<const void> owner;
  std::size_t size = 0;

  bool has_gone() {
    for (; !requests.empty(); requests.pop_back()) {
      int completed = 1;
      if (requests.back() != MPI_REQUEST_NULL) {
        check_mpi(MPI_Test(&requests.back(), &completed, MPI_STATUS_IGNORE));
      }
      if (completed == 0) return false;
    }
    return true;
  }

  MPI_Request* unfinished_request() {
    auto found = std::ranges::find_if(requests, [](auto sent) { return sent != MPI_REQUEST_NULL; });
    return found != requests.end() ? &*found : nullptr;
  }
};

Transport::Transport(MPI_Comm comm, int first_tag)
    : comm_(comm),
      rank_(rank_in(comm)),
      peers_(size_of(comm)),
      envelope_tag_(first_tag),
      largest_tag_(largest_tag()),
      part_tag_(first_tag),
      inbox_(allocate_bytes(envelope_size)) {}

Transport::~Transport() = default;

codec::Writer& Transport::draft(bool borrow) {
  if (spare_.empty()) spare_.push_back(std::make_unique<Outgoing>());
  spare_.back()->writer.restart(borrow);
  return spare_.back()->writer;
}

void Transport::send_awaited(int to, Label label) { send(to, label, awaited_); }

void Transport::send_detached(int to, Label label, std::shared_ptr<const void> owner) {
  spare_.back()->owner = std::move(owner);
  send(to, label, detached_);
}

void Transport::signal(int to, Purpose purpose, codec::Bytes body) {
  draft(false).write(body.data(), body.size());
  send(to, {.purpose = purpose}, detached_);
}

void Transport::send(int to, Label label, Outgoings& into) {
  Outgoing& outgoing = *into.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  codec::Writer& writer = outgoing.writer;
  label.epoch = epoch_;
  label.has_parts = !writer.parts().empty() || writer.body().size() + sizeof label > envelope_size;
  outgoing.size = label.has_parts ? writer.total_size() : 0;
  bytes_in_flight_ += outgoing.size;
  peers_[to].written_to = true;
  if (label.is_counted()) ++peers_[to].sent;

  std::size_t start = label.has_parts ? send_parts(to, outgoing) : 0;
  writer.put(label);
  codec::Bytes envelope = writer.body().subspan(start);
  auto* start_send = label.is_signal() ? MPI_Issend : MPI_Isend;
  check_mpi(start_send(envelope.data(), static_cast<int>(envelope.size()), MPI_BYTE, to,
                       envelope_tag_, comm_, &outgoing.requests.emplace_back(MPI_REQUEST_NULL)));
}

// Returns where in the writer's body the envelope starts.
std::size_t Transport::send_parts(int to, Outgoing& outgoing) {
  codec::Writer& writer = outgoing.writer;
  std::size_t body_size = writer.body().size();
  std::size_t trailer_size =
      (writer.parts().size() + 1) * sizeof(std::size_t) + sizeof(PartList) + sizeof(Label);
  writer.reserve(trailer_size);  // The body must not move once MPI has its address.
  bool body_apart = body_size + trailer_size > envelope_size;
  // Each letter has its own tag, since letters of different lanes are read in any order.
  part_tag_ = (part_tag_ < largest_tag_ ? part_tag_ : envelope_tag_) + 1;

  std::uint16_t count = 0;
  auto send_part = [&](codec::Bytes part) {
    for (std::size_t done = 0; done < part.size(); done += piece_size) {
      auto size = static_cast<int>(std::min(piece_size, part.size() - done));
      check_mpi(MPI_Isend(part.data() + done, size, MPI_BYTE, to, part_tag_, comm_,
                          &outgoing.requests.emplace_back(MPI_REQUEST_NULL)));
    }
    writer.put(part.size());
    ++count;
  };
  if (body_apart) send_part(writer.body());
  std::ranges::for_each(writer.parts(), send_part);
  writer.put(PartList{part_tag_, count, body_apart});
  return body_apart ? body_size : 0;
}

bool Transport::awaited_down_to(std::size_t count) {
  for (; awaited_.size() > count; awaited_.pop_back()) {
    if (!awaited_.back()->has_gone()) return false;
    recycle(std::move(awaited_.back()));
  }
  return true;
}

std::size_t Transport::detached_count() {
  for (auto& outgoing : detached_) {
    if (outgoing->has_gone()) recycle(std::move(outgoing));
  }
  std::erase(detached_, nullptr);
  return detached_.size();
}

void Transport::recycle(std::unique_ptr<Outgoing> outgoing) {
  bytes_in_flight_ -= outgoing->size;
  outgoing->owner.reset();
  if (spare_.size() < most_spares && outgoing->writer.capacity() <= largest_spare) {
    spare_.push_back(std::move(outgoing));
  }
}

std::optional<Letter> Transport::poll() {
  if (!held_.empty()) {
    if (auto letter = take_held()) return letter;
  }
  while (true) {
    listen();
    int arrived = 0;
    MPI_Status status;
    check_mpi(MPI_Test(&inbox_request_, &arrived, &status));
    if (arrived == 0) return std::nullopt;
    if (auto letter = admit(open_envelope(status))) return letter;
  }
}

std::optional<Letter> Transport::poll(platform::Wait& wait) {
  if (!held_.empty()) {
    if (auto letter = take_held()) return letter;
  }
  listen();
  MPI_Request* send = awaited_.empty() ? nullptr : awaited_.back()->unfinished_request();
  if (send == nullptr && !detached_.empty()) send = detached_.back()->unfinished_request();
  MPI_Status status;
  return wait.test(inbox_request_, status, send) ? admit(open_envelope(status)) : std::nullopt;
}

void Transport::listen() {
  if (inbox_request_ != MPI_REQUEST_NULL) return;
  check_mpi(MPI_Irecv(inbox_.get(), envelope_size, MPI_BYTE, MPI_ANY_SOURCE, envelope_tag_, comm_,
                      &inbox_request_));
}

Letter Transport::open_envelope(const MPI_Status& status) {
  int size = 0;
  check_mpi(MPI_Get_count(&status, MPI_BYTE, &size));
  codec::Bytes rest(inbox_.get(), size);
  auto label = take_last<Label>(rest);
  if (!label.has_parts) return {status.MPI_SOURCE, label, rest};

  auto list = take_last<PartList>(rest);
  Manifest manifest{comm_, status.MPI_SOURCE, list.tag};
  while (manifest.sizes.size() < list.count) {
    manifest.sizes.push_front(take_last<std::size_t>(rest));
  }
  Letter letter(status.MPI_SOURCE, label, rest);
  letter.attach(std::make_unique<Parts>(std::move(manifest), abandoned_), list.body_apart != 0);
  return letter;
}

std::optional<Letter> Transport::admit(Letter letter) {
  if (letter.label().epoch != epoch_ || added_latency_ > 0) {
    letter.keep();
    held_.push_back({std::move(letter), added_latency_ > 0 ? platform::now() + added_latency_ : 0});
    return std::nullopt;
  }
  if (letter.label().is_counted()) ++peers_[letter.from()].arrived;
  return letter;
}

std::optional<Letter> Transport::take_held() {
  auto is_current = [&](const Held& held) { return held.letter.label().epoch == epoch_; };
  auto first = std::ranges::find_if(held_, is_current);
  if (first == held_.end() || (first->due > 0 && first->due > platform::now())) return std::nullopt;
  Letter letter = std::move(first->letter);
  held_.erase(first);
  if (letter.label().is_counted()) ++peers_[letter.from()].arrived;
  return letter;
}

void Transport::discard_abandoned() {
  for (; !abandoned_.empty(); abandoned_.pop_back()) abandoned_.back().discard();
}

void Transport::forget_peers() { std::ranges::fill(peers_, Peer{}); }

void Transport::stop_listening() {
  if (inbox_request_ == MPI_REQUEST_NULL) return;
  // MPI_Cancel is unreliable, so the receive is given something to take.
  check_mpi(MPI_Send(inbox_.get(), 0, MPI_BYTE, rank_, envelope_tag_, comm_));
  check_mpi(MPI_Wait(&inbox_request_, MPI_STATUS_IGNORE));
}

}  // namespace granule::post
