#pragma once

#include <functional>
#include <granule/files/file.hpp>
#include <granule/model/map/batch.hpp>
#include <optional>

namespace granule::mapping {

/// The stored form of a journal, which docs/map.md describes: a heading, and then a record for each
/// batch of results. Only one job at a time can have it open.
class JournalFile {
 public:
  /// What the journal is for.
  struct Heading {
    static constexpr std::uint64_t unknown = ~std::uint64_t{0};

    std::uint64_t item_type = 0;
    std::uint64_t result_type = 0;
    std::uint64_t count = unknown;
    /// Of all the items.
    std::uint64_t fingerprint = unknown;
  };

  /// Creates the file if there is none. Throws if it is something else than a journal.
  explicit JournalFile(const std::string& path);

  const std::string& label() const { return file_.label(); }
  /// None in a new journal.
  const std::optional<Heading>& heading() const { return heading_; }
  /// Visits the records in order, up to the first that is torn or damaged.
  void read(const std::function<void(const Batch&)>& visit);

  /// Call one of these before `append`. The second drops what `read` stopped at.
  void begin(const Heading& heading);
  void resume();

  /// Once it returns, the record outlives the process.
  void append(const Batch& batch);
  /// Once it returns, all records outlive the machine.
  void sync();

 private:
  void lock() const;
  void read_heading();
  bool read_at(std::uint64_t offset, std::span<std::byte> into) const;
  void append_record();

  files::File file_;
  std::optional<Heading> heading_;
  std::uint64_t end_ = 0;
  codec::Writer record_;
  double synced_at_;
};

}  // namespace granule::mapping
