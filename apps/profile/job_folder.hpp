#pragma once

#include <filesystem>
#include <granule/files/file.hpp>
#include <granule/profile/ledger.hpp>
#include <optional>
#include <vector>

namespace app::profile {

using granule::files::File;
using granule::profile::Ledger;
using granule::profile::Tally;

/// A private folder in memory, with a ledger for each rank of a job on this machine.
class JobFolder {
 public:
  /// Makes it, or joins it. Processes that are forked afterwards stay members.
  explicit JobFolder(const std::string& identity);

  /// Returns its path.
  std::filesystem::path add_ledger(pid_t program, const Ledger& ledger) const;
  /// The paths of those that are still there.
  std::vector<std::filesystem::path> ledgers() const;

  /// Waits until no other member holds such a file, which lasts until it is closed.
  File take_turn() const;
  /// The last member to leave removes the folder.
  void leave() const;

 private:
  std::filesystem::path path_;
  File membership_;
};

/// Nothing if it has been removed, or is still being written.
std::optional<Ledger> read_ledger(const std::filesystem::path& path);

/// Whether the process for which this ledger was made is gone.
bool program_has_ended(const std::filesystem::path& ledger);

/// What `MPI_Finalize` has appended to a ledger.
std::vector<Tally> read_gathered(const std::filesystem::path& path);

}  // namespace app::profile
