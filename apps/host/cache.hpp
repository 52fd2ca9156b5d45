#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>

#include "grid/download.hpp"

namespace app::host {

/// Downloads, each in a file named by its SHA-256. To make room it drops those that were used
/// longest ago, but never one that this object has returned.
class Cache {
 public:
  /// Passes a file's bytes to a sink.
  using Source = std::function<void(const grid::Sink&)>;

  /// Sweeps away a download that a killed daemon left unfinished.
  Cache(std::filesystem::path folder, std::uint64_t capacity);

  /// The path of the file with `digest`, which comes from `source` unless it is here already. With
  /// no digest it always does. Throws if the bytes have another digest, or do not fit.
  std::string fetch(const std::string& digest, const Source& source);

  /// Drops the file with `digest` if it has been damaged since it came.
  void verify(const std::string& digest) const;

 private:
  std::string download(const std::string& digest, const Source& source) const;
  /// Returns the room that there is, which is at least `bytes`.
  std::uint64_t make_room(std::uint64_t bytes, std::uint64_t written) const;
  std::filesystem::path path_for(const std::string& digest) const;

  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::uint64_t capacity_;
  std::set<std::filesystem::path> in_use_;
};

}  // namespace app::host
