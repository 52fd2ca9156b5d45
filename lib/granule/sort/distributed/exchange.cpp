#include <granule/sort/distributed/exchange.hpp>

#include <algorithm>

#include <granule/sort/distributed/work.hpp>
#include <granule/sort/local/rewriter.hpp>

namespace granule::sorting {
namespace {

/// A round's records stay in cache, unless that would make its messages too small to be efficient.
constexpr std::size_t least_round_bytes = std::size_t{1} << 20;
constexpr std::size_t least_message_bytes = std::size_t{256} << 10;

struct Slice {
  int rank;
  Records records;
};

/// Both lists are in rank order.
void trade_slices(Group& group, std::size_t size, std::vector<Slice> sends,
                  std::vector<Slice> receives) {
  const auto bytes_of = [=](const Slice& slice) {
    return std::span(slice.records.data, slice.records.count * size);
  };
  // Each rank starts with its neighbours, so that no link has to serve all ranks at once.
  const int here = group.rank();
  for (std::vector<Slice>* slices : {&sends, &receives}) {
    std::erase_if(*slices, [](const Slice& slice) { return slice.records.count == 0; });
    std::ranges::rotate(*slices, std::ranges::upper_bound(*slices, here, {}, &Slice::rank));
  }
  if (!sends.empty() && sends.back().rank == here) {
    std::ranges::copy(bytes_of(sends.back()), receives.back().records.data);
    work::each(sends.back().records.count * size, work::byte_copied);
    sends.pop_back();
    receives.pop_back();
  }
  if (sends.empty() && receives.empty()) return;
  std::ranges::reverse(receives);
  group.trade([&](Messenger& link) {
    for (const Slice& slice : sends) link.post(slice.rank, codec::Bytes(bytes_of(slice)));
    for (const Slice& slice : receives) link.receive_into(slice.rank, bytes_of(slice));
  });
}

/// The parcels, where they lie one after another from `data` on.
std::vector<Slice> lay_out(const std::vector<Parcel>& parcels, std::byte* data, std::size_t size) {
  std::vector<Slice> slices;
  slices.reserve(parcels.size());
  for (const Parcel& parcel : parcels) {
    slices.push_back({parcel.rank, {data, parcel.count}});
    data += parcel.count * size;
  }
  return slices;
}

/// What a round moves of so many records.
Stretch part_of(std::size_t count, std::size_t round, std::size_t rounds) {
  const auto start = [=](std::size_t i) {
    return count / rounds * i + count % rounds * i / rounds;
  };
  return {start(round), start(round + 1) - start(round)};
}

/// Writes records to the last of the `targets`, and shortens or drops those that it fills.
void deliver(Rewriter& rewriter, Records records, std::size_t size, std::vector<Stretch>& targets) {
  while (records.count > 0) {
    Stretch& target = targets.back();
    const std::size_t count = std::min(records.count, target.count);
    rewriter.write(target.first, {records.data, count});
    records = {records.data + count * size, records.count - count};
    target = {target.first + count, target.count - count};
    if (target.count == 0) targets.pop_back();
  }
}

}  // namespace

void transfer_records(Group& group, const Plan& plan, std::size_t record_size, std::byte* from,
                      std::byte* to) {
  trade_slices(group, record_size, lay_out(plan.sends, from, record_size),
               lay_out(plan.receives, to, record_size));
}

// Each round moves the same fraction of every parcel, so it frees as much room as it fills.
void exchange_in_place(Group& group, const Plan& plan, Records records, std::size_t record_size,
                       std::vector<std::vector<Stretch>> targets) {
  if (plan.moves_nothing(group.rank())) return;
  const std::size_t round_bytes = std::max(least_round_bytes, least_message_bytes * group.size());
  const std::size_t rounds =
      (*plan.largest_kept_count * record_size + round_bytes - 1) / round_bytes;
  Scratch storage;
  auto* inbox = storage.reserve<std::byte>(
      std::min(records.count / rounds + plan.receives.size(), records.count) * record_size);
  Rewriter rewriter(records, record_size);
  for (auto& stretches : targets) std::ranges::reverse(stretches);

  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<Slice> sends = lay_out(plan.sends, records.data, record_size);
    for (Slice& slice : sends) {
      const Stretch part = part_of(slice.records.count, round, rounds);
      slice.records = {slice.records.data + part.first * record_size, part.count};
      rewriter.release((slice.records.data - records.data) / record_size, part.count);
    }
    std::vector<Parcel> parts = plan.receives;
    for (Parcel& parcel : parts) parcel.count = part_of(parcel.count, round, rounds).count;
    const std::vector<Slice> receives = lay_out(parts, inbox, record_size);
    trade_slices(group, record_size, std::move(sends), receives);
    for (std::size_t i = 0; i < receives.size(); ++i) {
      deliver(rewriter, receives[i].records, record_size, targets[i]);
    }
  }
  rewriter.finish();
  work::each(records.count * record_size * (rounds > 1 ? 2 : 1), work::byte_copied);
}

}  // namespace granule::sorting
