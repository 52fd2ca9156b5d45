#include <algorithm>
#include <granule/stream/balance/shares.hpp>
#include <numeric>
#include <utility>

namespace granule::stream::engine {
namespace {

constexpr double half_life = 3;
constexpr double least_watch = 0.3;
constexpr double items_for_each_rank = 8;

double sum(const std::vector<double>& items) { return std::reduce(items.begin(), items.end()); }

double ranks_in_use(const std::vector<double>& items) {
  return static_cast<double>(std::ranges::count_if(items, [](double some) { return some >= 1; }));
}

bool is_telling(const std::vector<double>& items, double margin = 1) {
  return sum(items) >= margin * items_for_each_rank * std::max(ranks_in_use(items), 1.0);
}

}  // namespace

void Shares::add(int rank, double items, double now) {
  (cause_ != nullptr ? after_ : before_)[rank] += items;
  if (now - faded_at_ < half_life || !is_telling(before_, 4)) return;
  for (double& old : before_) old /= 2;
  faded_at_ = now;
}

void Shares::watch(const char* cause, double now) {
  if (cause_ != nullptr || sum(before_) == 0) return;
  cause_ = cause;
  watched_since_ = now;
}

std::optional<StageMove> Shares::conclude(double now) {
  if (cause_ == nullptr || now - watched_since_ < least_watch || !is_telling(after_)) {
    return std::nullopt;
  }
  double items_before = sum(before_);
  double items_after = sum(after_);
  std::vector<double> gains(before_.size());
  for (std::size_t rank = 0; rank < before_.size(); ++rank) {
    gains[rank] = after_[rank] / items_after - before_[rank] / items_before;
  }
  auto [loss, gain] = std::ranges::minmax_element(gains);
  StageMove move{watched_since_, stage_, static_cast<int>(loss - gains.begin()),
                 static_cast<int>(gain - gains.begin()), std::exchange(cause_, nullptr)};
  double share = std::max(before_[move.from] / items_before, 0.5 / ranks_in_use(before_));
  before_ = std::exchange(after_, std::vector<double>(before_.size()));
  faded_at_ = now;
  return -*loss >= share / 2 ? std::optional(move) : std::nullopt;
}

}  // namespace granule::stream::engine
