#include <granule/sort/local/rewriter.hpp>

#include <cstring>

#include <granule/sort/local/permutation.hpp>

namespace granule::sorting {
namespace {

constexpr std::size_t page_bytes = std::size_t{64} << 10;
constexpr std::uint32_t taken = ~std::uint32_t{0};
constexpr std::uint32_t nowhere = ~std::uint32_t{0};

}  // namespace

Rewriter::Rewriter(Records records, std::size_t record_size)
    : records_(records),
      size_(record_size),
      page_(std::max<std::size_t>(page_bytes / record_size, 1)),
      full_pages_(records.count / page_),
      unread_(full_pages_, page_),
      places_(full_pages_ + 1, nowhere) {}

void Rewriter::release(std::size_t first, std::size_t count) {
  const std::size_t end = std::min(first + count, full_pages_ * page_);
  while (first < end) {
    const std::size_t page = first / page_;
    const std::size_t next = std::min((page + 1) * page_, end);
    unread_[page] -= next - first;
    if (unread_[page] == 0) freed_.push_back(page);
    first = next;
  }
}

Records Rewriter::room_at(std::size_t position) {
  const std::size_t page = position / page_;
  if (places_[page] == nowhere) places_[page] = take_page(page);
  return {address(places_[page]) + position % page_ * size_,
          std::min((page + 1) * page_, records_.count) - position};
}

void Rewriter::write(std::size_t position, Records records) {
  for (std::size_t done = 0; done < records.count;) {
    const Records room = room_at(position + done);
    const std::size_t count = std::min(room.count, records.count - done);
    std::memcpy(room.data, records.data + done * size_, count * size_);
    done += count;
  }
}

void Rewriter::finish() {
  const std::size_t bytes = page_ * size_;
  if (places_.back() != nowhere) {
    std::memcpy(records_.data + full_pages_ * bytes, address(places_.back()),
                records_.count % page_ * size_);
  }
  places_.pop_back();
  for (std::uint32_t page = 0; page < full_pages_; ++page) {
    if (places_[page] < full_pages_) continue;
    const std::byte* borrowed = address(places_[page]);
    places_[page] = take_page(page);
    std::memcpy(address(places_[page]), borrowed, bytes);
  }
  permute_blocks(records_.data, bytes, places_);
}

std::byte* Rewriter::address(std::uint32_t page) {
  if (page < full_pages_) return records_.data + page * page_ * size_;
  return borrowed_[page - full_pages_].reserve<std::byte>(page_ * size_);
}

std::uint32_t Rewriter::take_page(std::uint32_t preferred) {
  while (!freed_.empty() && unread_[freed_.back()] == taken) freed_.pop_back();
  if (freed_.empty() || preferred == full_pages_) {
    borrowed_.emplace_back();
    return full_pages_ + borrowed_.size() - 1;
  }
  const std::uint32_t page = unread_[preferred] == 0 ? preferred : freed_.back();
  unread_[page] = taken;
  return page;
}

void merge_in_place(const RecordOrder& order, Records records, std::size_t first_count) {
  const std::size_t size = order.record_size;
  if (first_count == 0 || first_count == records.count) return;
  // Only the stretch in which the two runs overlap has to move.
  const Records first{records.data, first_count};
  const Records second{records.data + first_count * size, records.count - first_count};
  const std::size_t in_place = order.count_before(first, second.data, true);
  Records a{records.data + in_place * size, first_count - in_place};
  Records b{second.data, order.count_before(second, second.data - size, false)};

  const Records all{a.data, a.count + b.count};
  Rewriter rewriter(all, size);
  const auto consume = [&](Records& run, std::size_t count) {
    rewriter.release((run.data - all.data) / size, count);
    run = {run.data + count * size, run.count - count};
  };
  for (std::size_t done = 0; done < all.count;) {
    const Records room = rewriter.room_at(done);
    const std::size_t from_a = order.merge_cut(a, b, room.count);
    order.merge({a.data, from_a}, {b.data, room.count - from_a}, room.data);
    consume(a, from_a);
    consume(b, room.count - from_a);
    done += room.count;
  }
  rewriter.finish();
}

}  // namespace granule::sorting
