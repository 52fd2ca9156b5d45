#pragma once

#include <granule/lines/bucket_sorter.hpp>
#include <granule/lines/text.hpp>

namespace granule::lines {

/// Some lines of a text.
struct Sample {
  Buffer memory;
  Tally tally;

  std::string_view text() const { return {memory.data(), tally.bytes}; }
};

/// The size of `text`, with its lines estimated from a few places.
Tally estimate(const Text& text, char delimiter);

/// About `count` lines from all over `text`, whose size is about `tally`, or fewer if their
/// footprint would pass `memory`. Text that is not empty gives at least one line, however long.
Sample take_sample(const Text& text, Tally tally, const Order& order, std::size_t count,
                   std::size_t memory);

}  // namespace granule::lines
