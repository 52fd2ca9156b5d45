#include <algorithm>
#include <granule/model/map/batch.hpp>
#include <granule/model/map/checksum.hpp>
#include <mutex>
#include <utility>

namespace granule::mapping {

struct BatchMaker::Spares {
  static constexpr std::size_t most = 2;
  static constexpr std::size_t largest = 8 << 20;

  void keep(codec::Writer& writer) {
    std::scoped_lock lock(mutex);
    if (writers.size() < most && writer.capacity() <= largest) writers.push_back(std::move(writer));
  }

  std::mutex mutex;
  std::vector<codec::Writer> writers;
};

BatchMaker::BatchMaker() : spares_(std::make_shared<Spares>()) {
  spares_->writers.reserve(Spares::most);
}

codec::Writer BatchMaker::writer(std::size_t size) {
  codec::Writer writer;
  if (std::scoped_lock lock(spares_->mutex); !spares_->writers.empty()) {
    writer = std::move(spares_->writers.back());
    spares_->writers.pop_back();
  }
  writer.restart(false);
  writer.reserve(size);
  return writer;
}

Batch BatchMaker::make(const Docket& docket, codec::Writer writer) const {
  auto give_back = [spares = spares_](codec::Writer* spent) {
    spares->keep(*spent);
    delete spent;
  };
  std::shared_ptr<codec::Writer> kept(new codec::Writer(std::move(writer)), give_back);
  return {docket, kept->body(), kept};
}

ItemError Batch::error() const {
  return {first, rank, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

std::size_t Framing::size_of_first(codec::Bytes items) const {
  if (item_size_ > 0) return item_size_;
  return sizeof(std::uint64_t) + codec::Reader(items).get<std::uint64_t>();
}

Batch Framing::take_front(Batch& items, std::uint64_t count, std::size_t enough_bytes) const {
  if (count >= items.count && items.bytes.size() <= enough_bytes) {
    return std::exchange(items, {{.first = items.end()}});
  }
  count = std::min(count, items.count);
  std::uint64_t taken = 0;
  std::size_t size = 0;
  if (item_size_ > 0) {
    taken = std::min<std::uint64_t>(count, (enough_bytes - 1) / item_size_ + 1);
    size = taken * item_size_;
  }
  for (; taken < count && size < enough_bytes; ++taken) {
    size += size_of_first(items.bytes.subspan(size));
  }
  Batch front{{.first = items.first, .count = taken}, items.bytes.first(size), items.owner};
  items.first += taken;
  items.count -= taken;
  items.bytes = items.bytes.subspan(size);
  return front;
}

Batch Framing::take_back(Batch& items, std::uint64_t count) const {
  Batch back = items;
  items = take_front(back, items.count - count);
  return back;
}

std::uint64_t Framing::fingerprint(const Batch& items) const {
  std::uint64_t sum = 0;
  codec::Bytes rest = items.bytes;
  for (std::uint64_t index = items.first; index < items.end(); ++index) {
    std::size_t size = size_of_first(rest);
    sum += checksum(rest.first(size)) * (2 * index + 1);
    rest = rest.subspan(size);
  }
  return sum;
}

}  // namespace granule::mapping
