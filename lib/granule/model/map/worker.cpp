#include <algorithm>
#include <granule/core/message_of.hpp>
#include <granule/core/platform.hpp>
#include <granule/model/map/worker.hpp>
#include <utility>

namespace granule::mapping {
namespace {

// Quick items run in strides, between which the clock is read. Without a deputy, a stride that
// meets slow items cannot be cut short.
constexpr double stride_time = 8e-6;
constexpr double longest_stride = 64;
constexpr double longest_stride_without_deputy = 6;
constexpr double least_cost = 1e-9;  // A simulated item may take no time.

}  // namespace

void Worker::take(Batch items) {
  held_ += items.count;
  queue_.push_back(std::move(items));
}

std::vector<Batch> Worker::surrender(std::uint64_t most) {
  std::vector<Batch> surrendered;
  while (most > 0 && !queue_.empty()) {
    auto count = static_cast<std::int64_t>(std::min(most, queue_.back().count));
    bool is_contested = is_running_ && queue_.size() == 1;
    if (is_contested) {
      count = std::clamp<std::int64_t>(claims_.left.fetch_sub(count), 0, count);
    }
    if (count > 0) surrendered.push_back(framing_.take_back(queue_.back(), count));
    most -= count;
    held_ -= count;
    if (is_contested) break;
    if (queue_.back().count == 0) queue_.pop_back();
  }
  return surrendered;
}

Slice Worker::work(Deputy& deputy, double seconds) {
  Batch items = queue_.front();
  claims_.left = static_cast<std::int64_t>(items.count);
  claims_.done = claims_.result_bytes = 0;
  Slice slice;
  is_running_ = true;
  deputy.cover([&] {
    if (!std::exchange(is_prepared_, true)) prepare();
    slice = run(std::move(items), seconds);
  });
  is_running_ = false;
  framing_.take_front(queue_.front(), slice.count);
  if (queue_.front().count == 0) queue_.pop_front();
  held_ -= slice.count;
  return slice;
}

void Worker::prepare() {
  double start = platform::now();
  job_.prepare();
  preparing_time_ = platform::now() - start;
}

Slice Worker::run(Batch items, double seconds) {
  codec::Writer results = maker_.writer(last_result_bytes_);
  std::exception_ptr error;
  double start = platform::now();
  try {
    apply_for(seconds, items.bytes, results);
  } catch (...) {
    error = std::current_exception();
  }
  Slice slice{.count = claims_.done + (error ? 1 : 0), .seconds = platform::now() - start};
  items_run_ += slice.count;
  running_time_ += slice.seconds;

  last_result_bytes_ = claims_.result_bytes;
  if (claims_.done > 0) {
    results.rewind({.body = claims_.result_bytes});
    slice.batches.push_back(outcome_of(framing_.take_front(items, claims_.done),
                                       Docket::Kind::results, std::move(results)));
  }
  if (error) {
    if (!terms_.keep_going) failure_ = error;
    std::string text = message_of(error);
    codec::Writer message;
    message.write(text.data(), text.size());
    slice.batches.push_back(
        outcome_of(framing_.take_front(items, 1), Docket::Kind::failure, std::move(message)));
  }
  return slice;
}

void Worker::apply_for(double seconds, codec::Bytes items, codec::Writer& results) {
  codec::Reader reader(items);
  double now = platform::now();
  double end = now + seconds;
  double longest = terms_.has_deputies ? longest_stride : longest_stride_without_deputy;
  do {
    auto stride = static_cast<std::uint64_t>(std::clamp(stride_time / cost_, 1.0, longest));
    claims_.pause_at = claims_.done + stride;
    job_.apply(reader, results, claims_);
    if (claims_.done < claims_.pause_at) return;
    double before = std::exchange(now, platform::now());
    // It rises at once and falls by halves, since a quick item says little about the next.
    cost_ = std::max({(now - before) / static_cast<double>(stride),
                      std::min(cost_, 2 * stride_time) / 2, least_cost});
  } while (now < end && results.body().size() < full_batch);
}

Batch Worker::outcome_of(const Batch& items, Docket::Kind kind, codec::Writer bytes) const {
  std::uint64_t fingerprint = terms_.has_journal ? framing_.fingerprint(items) : 0;
  return maker_.make({items.first, items.count, fingerprint, kind, rank_}, std::move(bytes));
}

RankRow Worker::row() const {
  return {.agent_time = preparing_time_ + running_time_,
          .regions = {{.name = "items", .calls = items_run_, .time = running_time_}}};
}

}  // namespace granule::mapping
