// A map's journal. Random bytes would never pass its checksums, so the input says which records to
// write, three bytes for each, and then how to damage the file, in its last four bytes. Resuming
// must be refused, or leave each item either replayed or still to run.

#include <fmt/format.h>
#include <unistd.h>

#include <granule/model/map/resume.hpp>

#include "fuzz/target.hpp"

namespace fuzz {
namespace {

namespace mapping = granule::mapping;
using Kind = mapping::Docket::Kind;

constexpr std::uint64_t item_count = 40;

/// Each item is one byte, its index, and so is its result.
class Indices final : public mapping::Job {
 public:
  explicit Indices(bool is_sized) : Job({1, 2, 1, is_sized, is_sized, is_sized}) {}

  std::optional<std::uint64_t> start() override {
    next_ = 0;
    return shape.is_stored ? std::optional(item_count) : std::nullopt;
  }
  std::uint64_t read(granule::codec::Writer& items, std::uint64_t most) override {
    std::uint64_t count = 0;
    for (; count < most && next_ < item_count; ++count) items.put(next_++);
    return count;
  }
  void deliver(std::uint64_t, std::uint64_t, granule::codec::Reader&) override {}
  void deliver(const granule::ItemError&) override {}
  void prepare() override {}
  void apply(granule::codec::Reader&, granule::codec::Writer&, mapping::Claims&) override {}

 private:
  std::uint8_t next_ = 0;
};

mapping::Batch record_for(std::span<const std::uint8_t> recipe) {
  mapping::Docket docket{recipe[0] % 48U, recipe[1] % 8U, 0, static_cast<Kind>(recipe[2] % 4)};
  granule::codec::Writer bytes;
  for (auto index = docket.first; index < docket.end(); ++index) {
    bytes.put(static_cast<std::uint8_t>(index));
  }
  mapping::Batch batch = mapping::BatchMaker().make(docket, std::move(bytes));
  batch.fingerprint = mapping::Framing(1).fingerprint(batch);
  return batch;
}

void resume_and_check(mapping::JournalFile& journal, int options) {
  std::vector<int> times_seen(item_count);
  auto see = [&](const mapping::Batch& batch) {
    require(batch.bytes.size() == batch.count);
    for (auto index = batch.first; std::byte byte : batch.bytes) {
      require(byte == static_cast<std::byte>(index));
      ++times_seen.at(index++);
    }
  };
  Indices job((options & 1) != 0);
  mapping::Input input(job);
  mapping::Stock stock{mapping::Framing(1)};
  mapping::resume(journal, job.shape, (options & 2) != 0, input, stock, see);
  while (stock.count() > 0) see(stock.take(item_count));
  while (!input.has_ended()) see(input.read(item_count));
  require(times_seen == std::vector<int>(item_count, 1));
}

}  // namespace

void journal(std::string_view input) {
  if (input.size() < 4) return;
  const std::vector<std::uint8_t> bytes(input.begin(), input.end());
  const auto damage = std::span(bytes).last(4);
  const auto file = file_in_memory();
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  {
    mapping::JournalFile written(path);
    resume_and_check(written, damage[0]);
    for (std::size_t at = 0; at + 3 + damage.size() <= bytes.size(); at += 3) {
      written.append(record_for(std::span(bytes).subspan(at)));
    }
  }
  const off_t place = (damage[1] << 8 | damage[2]) % (file.status().st_size + 1);
  if ((damage[0] & 4) != 0) file.write_at(place, input.substr(input.size() - 1));
  if ((damage[0] & 8) != 0) require(::ftruncate(file.descriptor(), place) == 0);
  try {
    mapping::JournalFile read(path);
    resume_and_check(read, damage[0] >> 4);
  } catch (const granule::Error& error) {
    require(std::string_view(error.what()).find("journal") != std::string_view::npos);
  }
}

}  // namespace fuzz
