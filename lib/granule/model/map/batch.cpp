#include <algorithm>
#include <granule/model/map/batch.hpp>
#include <granule/model/map/checksum.hpp>
#include <utility>

namespace granule::mapping {

Batch Batch::of(const Docket& docket, codec::Writer writer) {
  auto kept = std::make_shared<codec::Writer>(std::move(writer));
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
