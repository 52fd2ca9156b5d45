#include <fmt/format.h>

#include <algorithm>
#include <granule/core/platform.hpp>
#include <granule/model/map/stock.hpp>

namespace granule::mapping {
namespace {

constexpr double reading_time = 0.5e-3;  // What was read first waits this long for the rest.
constexpr std::uint64_t most_growth = 8;

}  // namespace

Batch Input::read(std::uint64_t most) {
  if (!job_.shape.is_stored) most = std::min(most, pace_);
  if (total_) most = std::min(most, *total_ - position_);
  codec::Writer writer = maker_.writer(last_bytes_);
  double start = platform::now();
  std::uint64_t count = job_.read(writer, most);
  double seconds = std::max(platform::now() - start, 1e-9);
  last_bytes_ = writer.body().size();
  auto in_time = static_cast<std::uint64_t>(static_cast<double>(count) * reading_time / seconds);
  pace_ = std::clamp<std::uint64_t>(in_time, 1, std::min(pace_ * most_growth, full_batch));

  if (count == 0 && most > 0) {
    if (total_) throw Error(fmt::format("a range of {} items ended after {}", *total_, position_));
    total_ = position_;
  }
  position_ += count;
  return maker_.make({.first = position_ - count, .count = count}, std::move(writer));
}

void Input::restart() {
  job_.start();
  position_ = 0;
}

void Stock::add(Batch items) {
  if (items.count == 0) return;
  count_ += items.count;
  batches_.insert(std::ranges::upper_bound(batches_, items.first, {}, &Batch::first),
                  std::move(items));
}

Batch Stock::take(std::uint64_t most) {
  Batch items = framing_.take_front(batches_.front(), most, full_batch);
  if (batches_.front().count == 0) batches_.pop_front();
  count_ -= items.count;
  return items;
}

}  // namespace granule::mapping
