#include <granule/core/memory.hpp>
#include <granule/model/map/job.hpp>
#include <granule/model/map/line.hpp>
#include <set>

namespace granule::mapping {
namespace {

constexpr double operations_for_a_letter = 2000;  // What a simulation charges each end.

}  // namespace

void Line::send(int to, const Note& note, std::vector<Batch> batches) {
  platform::charge(operations_for_a_letter);
  codec::Writer& writer = mailbox_.draft(true);
  writer.put(note);
  writer.put(batches.size());
  for (const Batch& batch : batches) {
    writer.put<Docket>(batch);
    bool travels_apart = batch.bytes.size() > full_batch + full_batch / 10;
    writer.write_array(batch.bytes.data(), batch.bytes.size(), 1, travels_apart);
  }
  std::shared_ptr<const void> owner;
  if (!writer.parts().empty()) owner = std::make_shared<std::vector<Batch>>(std::move(batches));
  mailbox_.send_detached(group_.address_of(to), {.lane = group_.lane()}, std::move(owner));
}

Message Line::open(post::Letter& letter) const {
  codec::Reader reader = letter.open();
  Message message{letter.from() - group_.address_of(0), reader.get<Note>()};
  message.batches.resize(reader.get<std::size_t>());
  for (Batch& batch : message.batches) {
    auto docket = reader.get<Docket>();
    codec::Reader::Array array = reader.open_array(1);
    std::shared_ptr<std::byte[]> bytes =
        array.apart ? letter.parts()->take_part() : allocate_bytes(array.size);
    if (!array.apart) reader.read_array(array, bytes.get());
    batch = {docket, {bytes.get(), array.size}, bytes};
  }
  platform::charge(operations_for_a_letter);
  return message;
}

std::optional<Message> Line::take_arrived() {
  std::set<int> held_up;
  for (auto letter = arriving_.begin(); letter != arriving_.end(); ++letter) {
    bool is_whole = letter->parts() == nullptr || letter->parts()->prefetch();
    if (is_whole && !held_up.contains(letter->from())) {
      Message message = open(*letter);
      arriving_.erase(letter);
      return message;
    }
    held_up.insert(letter->from());
  }
  return std::nullopt;
}

std::optional<Message> Line::receive(platform::Wait* wait) {
  while (true) {
    if (auto message = take_arrived()) return message;
    auto letter = mailbox_.try_receive(group_.lane(), std::exchange(wait, nullptr));
    if (!letter) return std::nullopt;
    // A large part may move only while its sender is in MPI. Simulated ones move by themselves.
    bool may_stall = letter->parts() != nullptr && !platform::simulated();
    if (!may_stall && arriving_.empty()) return open(*letter);
    arriving_.emplace_back(std::move(*letter)).keep();
  }
}

platform::Wait Line::new_wait() const {
  std::size_t bytes = unsent_bytes();
  for (const post::Letter& letter : arriving_) bytes += letter.size();
  return platform::Wait(bytes);
}

}  // namespace granule::mapping
