#pragma once

#include <granule/core/post/ledger.hpp>
#include <granule/measure/report.hpp>
#include <map>

namespace granule::measure {

/// Times one agent and its named regions, from its construction on.
class Stopwatch {
  struct Reading {
    double time = 0;
    double interaction_time = 0;
  };

  struct Tally {
    std::size_t order = 0;
    std::uint64_t calls = 0;
    int open_scopes = 0;
    Reading opened;
    Reading total;
  };

 public:
  /// Counts time towards a region while it lives. Scopes of one name may nest, and count once.
  class [[nodiscard]] Scope {
   public:
    Scope(Stopwatch& stopwatch, std::string_view name);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Stopwatch& stopwatch_;
    Tally& tally_;
  };

  explicit Stopwatch(const post::Ledger& ledger) : ledger_(ledger), start_(read()) {}

  /// Fills in the row's times and regions, up to now. Returns the clock's reading.
  double record(RankRow& row) const;

 private:
  Reading read() const;
  Tally& tally_of(std::string_view name);
  static Reading total_at(const Tally& tally, Reading now);

  const post::Ledger& ledger_;
  Reading start_;
  std::map<std::string, Tally, std::less<>> regions_;
};

}  // namespace granule::measure
