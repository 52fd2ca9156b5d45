// Fresh memory costs more to fault in than to fill, so records are reordered within their array.
#pragma once

#include <deque>
#include <vector>

#include <granule/sort/local/record_order.hpp>
#include <granule/sort/local/scratch.hpp>

namespace granule::sorting {

/// Builds an array's next contents in the pages that its present contents no longer need, and puts
/// those in order at the end. It borrows pages while the writing is ahead of the releasing.
class Rewriter {
 public:
  Rewriter(Records records, std::size_t record_size);

  /// Declares that some of the present records have been read for the last time.
  void release(std::size_t first, std::size_t count);

  /// Where to write the next contents, from `position` to the end of its page.
  Records room_at(std::size_t position);

  void write(std::size_t position, Records records);

  /// Call it once all has been released, and all written.
  void finish();

 private:
  std::byte* address(std::uint32_t page);
  std::uint32_t take_page(std::uint32_t preferred);

  Records records_;
  std::size_t size_;
  std::size_t page_;  // Records in a page. A last page that is short is never used again.
  std::uint32_t full_pages_;
  std::vector<std::uint32_t> unread_;  // For each page, its records; or `taken`.
  std::vector<std::uint32_t> freed_;   // Some may have been taken since.
  std::vector<std::uint32_t> places_;  // Where each page of the next contents lies.
  std::deque<Scratch> borrowed_;       // The pages from `full_pages_` on.
};

/// Merges stably, in place, the first `first_count` records with the rest.
void merge_in_place(const RecordOrder& order, Records records, std::size_t first_count);

}  // namespace granule::sorting
