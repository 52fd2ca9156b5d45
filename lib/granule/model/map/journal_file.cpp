#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <granule/core/platform.hpp>
#include <granule/model/map/checksum.hpp>
#include <granule/model/map/journal_file.hpp>

namespace granule::mapping {
namespace {

constexpr std::string_view magic = "granule journal\n";
constexpr std::uint64_t format = 1;
constexpr std::size_t seal_size = sizeof(std::uint64_t);
constexpr std::size_t heading_size =
    magic.size() + sizeof format + sizeof(JournalFile::Heading) + seal_size;
constexpr std::size_t preamble_size = sizeof(std::uint64_t) + sizeof(Docket);
static_assert(heading_size == 64 && preamble_size == 40, "These are stored.");

constexpr double sync_interval = 10;
constexpr double lock_patience = 5;  // The ranks of a job that was just killed take a while to end.

// Whether the last bytes are the checksum of the rest.
bool is_sealed(codec::Bytes bytes) {
  return codec::Reader(bytes.last(seal_size)).get<std::uint64_t>() ==
         checksum(bytes.first(bytes.size() - seal_size));
}

bool makes_sense(const Docket& docket) {
  bool is_outcome = docket.kind == Docket::Kind::results ||
                    (docket.kind == Docket::Kind::failure && docket.count == 1);
  return is_outcome && docket.end() > docket.first;
}

}  // namespace

JournalFile::JournalFile(const std::string& path)
    : file_(files::File::open(path, O_RDWR | O_CREAT)), synced_at_(platform::now()) {
  if (!S_ISREG(file_.status().st_mode)) {
    throw Error(fmt::format("the journal {} is not a regular file", label()));
  }
  lock();
  read_heading();
}

// A file system that has no locks goes without.
void JournalFile::lock() const {
  double deadline = platform::now() + lock_patience;
  while (::flock(file_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (platform::now() > deadline) {
      throw Error(fmt::format("the journal {} is in use by another job", label()));
    }
    platform::sleep_for(0.05);
  }
}

bool JournalFile::read_at(std::uint64_t offset, std::span<std::byte> into) const {
  return file_.read_at(offset, {reinterpret_cast<char*>(into.data()), into.size()}) == into.size();
}

void JournalFile::read_heading() {
  std::array<char, heading_size> text{};
  std::size_t size = file_.read_at(0, text);
  if (!magic.starts_with({text.data(), std::min(size, magic.size())})) {
    throw Error(fmt::format("{} is not a journal", label()));
  }
  if (size < heading_size) return;  // Its job was killed as it began.
  codec::Bytes bytes = std::as_bytes(std::span(text));
  codec::Reader reader(bytes.subspan(magic.size()));
  if (auto found = reader.get<std::uint64_t>(); found != format) {
    throw Error(fmt::format("the journal {} has format {}, and this release reads only format {}",
                            label(), found, format));
  }
  if (!is_sealed(bytes)) throw Error(fmt::format("the journal {} has a damaged heading", label()));
  heading_ = reader.get<Heading>();
}

void JournalFile::read(const std::function<void(const Batch&)>& visit) {
  auto file_size = static_cast<std::uint64_t>(file_.status().st_size);
  std::vector<std::byte> record(preamble_size);
  for (end_ = heading_size; end_ + preamble_size + seal_size <= file_size; end_ += record.size()) {
    if (!read_at(end_, std::span(record).first(preamble_size))) return;
    codec::Reader reader(record);
    auto size = reader.get<std::uint64_t>();
    auto docket = reader.get<Docket>();
    if (size > file_size - end_ - preamble_size - seal_size || !makes_sense(docket)) return;
    record.resize(preamble_size + size + seal_size);
    if (!read_at(end_, record) || !is_sealed(record)) return;
    visit({docket, std::span(record).subspan(preamble_size, size)});
  }
}

void JournalFile::begin(const Heading& heading) {
  record_.restart(false);
  record_.write(magic.data(), magic.size());
  record_.put(format);
  record_.put(heading);
  append_record();
}

void JournalFile::resume() {
  if (::ftruncate(file_.descriptor(), static_cast<off_t>(end_)) != 0) {
    files::throw_system_error("write", label());
  }
}

void JournalFile::append(const Batch& batch) {
  record_.restart(false);
  record_.put(std::uint64_t{batch.bytes.size()});
  record_.put<Docket>(batch);
  record_.write(batch.bytes.data(), batch.bytes.size());
  append_record();
  if (platform::now() > synced_at_ + sync_interval) sync();
}

void JournalFile::append_record() {
  record_.put(checksum(record_.body()));
  codec::Bytes bytes = record_.body();
  file_.write_at(end_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  end_ += bytes.size();
}

void JournalFile::sync() {
  if (::fdatasync(file_.descriptor()) != 0) files::throw_system_error("write", label());
  synced_at_ = platform::now();
}

}  // namespace granule::mapping
