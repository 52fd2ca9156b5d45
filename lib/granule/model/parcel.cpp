#include <algorithm>
#include <granule/model/parcel.hpp>

namespace granule::detail {
namespace {

// Leads a parcel's first message.
struct ParcelHeader {
  Placement placement;
  std::size_t count = 0;
};

class ParcelSender {
 public:
  ParcelSender(int to, Cargo cargo, std::size_t first, ParcelHeader header)
      : to_(to), type_(cargo.type), first_(first), header_(header) {
    if (!cargo.in_chunks) chunk_count_ = header.count;
  }

  std::size_t posted() const { return posted_; }
  bool done() const { return started_ && posted_ == header_.count; }

  // Posts the next chunk, inside `link.overlap`.
  void post_next(Messenger& link, WriteItems write) {
    std::size_t count = std::min(chunk_count_, header_.count - posted_);
    std::size_t size = 0;
    auto write_chunk = [&](codec::Writer& writer) {
      if (!std::exchange(started_, true)) writer.put(header_);
      write(writer, first_ + posted_, count);
      size = writer.total_size();
    };
    link.post_erased(to_, {type_, write_chunk});
    posted_ += count;
    chunk_count_ =
        std::max<std::size_t>(1, std::min(count * chunk_bytes / size, most_growth * count));
  }

 private:
  static constexpr std::size_t chunk_bytes = 48 << 10;
  static constexpr std::size_t most_growth = 16;

  int to_;
  std::uint32_t type_;
  std::size_t first_;
  ParcelHeader header_;
  std::size_t posted_ = 0;
  std::size_t chunk_count_ = 32;
  bool started_ = false;
};

}  // namespace

void send_blocks(Crew& crew, const Blocks& blocks, Cargo cargo, WriteItems write,
                 FunctionRef<void(std::size_t)> meanwhile) {
  std::vector<ParcelSender> senders;
  senders.reserve(crew.size() - 1);
  for (int rank = 1; rank < crew.size(); ++rank) {
    int agent = crew.agent_on(rank);
    senders.emplace_back(rank, cargo, blocks.start(agent),
                         ParcelHeader{blocks.placement(agent), blocks.size(agent)});
  }
  do {
    crew.overlap([&] {
      for (ParcelSender& sender : senders) sender.post_next(crew, write);
      std::erase_if(senders, [](const ParcelSender& sender) { return sender.done(); });
      meanwhile(senders.empty() ? blocks.size(0) : senders.front().posted());
    });
  } while (!senders.empty());
}

void send_chunks(Messenger& link, int to, Cargo cargo, std::size_t count, WriteItems write,
                 FunctionRef<void(std::size_t, std::size_t)> release) {
  for (ParcelSender sender(to, cargo, 0, {.count = count}); !sender.done();) {
    std::size_t first = sender.posted();
    link.overlap([&] { sender.post_next(link, write); });
    release(first, sender.posted() - first);
  }
}

Placement receive_chunks(Messenger& link, int from, std::uint32_t type,
                         FunctionRef<void(std::size_t)> expect,
                         FunctionRef<std::size_t(codec::Reader&)> append) {
  std::optional<ParcelHeader> header;
  std::size_t received = 0;
  auto read_chunk = [&](codec::Reader& reader) {
    if (!header) expect(header.emplace(reader.get<ParcelHeader>()).count);
    received += append(reader);
  };
  do {
    link.receive_erased(from, {type, read_chunk});
  } while (received < header->count);
  return header->placement;
}

std::size_t room_for(std::size_t size, std::size_t capacity, std::size_t count, int parcels) {
  std::size_t end = size + count;
  if (end <= capacity) return capacity;
  // One large parcel among small ones must not reserve many times itself.
  std::size_t likely = std::min(count * (parcels - 1), 8 * end);
  return std::max(end + likely, capacity + capacity / 2);
}

}  // namespace granule::detail
