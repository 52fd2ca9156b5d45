#include <algorithm>
#include <granule/stream/balance/placement.hpp>
#include <limits>
#include <tuple>

namespace granule::stream::engine {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// As fractions of the time: for moving every stage that can move, and for parting all neighbours.
constexpr double price_of_moves = 0.02;
constexpr double price_of_crossings = 0.005;
constexpr std::size_t most_trials = 200'000;

// Branch and bound. It places the heaviest stage first, and tries the most promising rank first.
class Search {
 public:
  Search(const Workload& workload, double limit)
      : workload_(workload), limit_(limit), times_(workload.ranks.size()), best_(workload.homes()) {
    for (std::size_t stage = 0; stage < best_.size(); ++stage) {
      if (best_[stage] != anywhere) anchors_.push_back({workload.stages[stage], stage});
    }
  }

  std::vector<int> run() {
    Score score{.time = workload_.shared_time()};
    for (std::size_t anchor = 0; anchor < anchors_.size(); ++anchor) {
      if (anchors_[anchor].is_movable) {
        movable_.push_back(anchor);
      } else {
        score = place(anchor, anchors_[anchor].home, score);
      }
    }
    std::ranges::sort(movable_, {}, [&](std::size_t anchor) {
      return std::pair(-anchors_[anchor].seconds, anchor);
    });
    if (score.time < limit_) descend(0, score);
    return best_;
  }

 private:
  struct Anchor : Workload::StageLoad {
    std::size_t stage;
    int rank = anywhere;
  };

  struct Score {
    double time = 0;
    double surcharge = 0;

    double price() const { return time * (1 + surcharge); }
  };

  bool is_closed(const Anchor& anchor) const {
    return anchor.is_movable && anchor.stage > workload_.ranks[anchor.rank].closed_after;
  }

  // Adds the anchor's times to those of the ranks, or with a `sign` of -1 takes them off again.
  Score charge(std::size_t index, double sign, Score score) {
    const Anchor& anchor = anchors_[index];
    auto add = [&](int rank, double seconds) {
      score.time = std::max(score.time, times_[rank] += sign * seconds);
    };
    add(anchor.rank, anchor.seconds * workload_.ranks[anchor.rank].slowness);
    for (std::size_t second : {index, index + 1}) {
      if (second == 0 || second == anchors_.size()) continue;
      const Anchor& from = anchors_[second - 1];
      const Anchor& to = anchors_[second];
      if (from.rank == anywhere || to.rank == anywhere || from.rank == to.rank) continue;
      add(from.rank, from.crossing);
      add(to.rank, from.crossing);
      score.surcharge += price_of_crossings / static_cast<double>(anchors_.size());
      if (is_closed(to)) score.time = infinity;
    }
    return score;
  }

  Score place(std::size_t index, int rank, Score score) {
    Anchor& anchor = anchors_[index];
    anchor.rank = rank;
    if (rank != anchor.home) {
      score.surcharge += price_of_moves / static_cast<double>(movable_.size());
      if (is_closed(anchor)) score.time = infinity;
    }
    return charge(index, 1, score);
  }

  void lift(std::size_t index) {
    charge(index, -1, {});
    anchors_[index].rank = anywhere;
  }

  bool is_promising(Score score) const {
    return score.time < limit_ && score.price() < best_price_;
  }

  void descend(std::size_t depth, Score score) {
    if (depth == movable_.size()) {
      best_price_ = score.price();
      for (const Anchor& anchor : anchors_) best_[anchor.stage] = anchor.rank;
      return;
    }
    std::size_t index = movable_[depth];
    std::vector<std::tuple<double, double, int>> choices;
    for (int rank = 0; rank < std::ssize(times_); ++rank, ++trials_) {
      if (Score next = place(index, rank, score); is_promising(next)) {
        choices.emplace_back(next.price(), times_[rank] + claimed(rank, depth + 1), rank);
      }
      lift(index);
    }
    std::ranges::sort(choices);
    for (auto [price, time, rank] : choices) {
      if (price >= best_price_ || trials_ > most_trials) return;
      descend(depth + 1, place(index, rank, score));
      lift(index);
    }
  }

  // By the stages that are yet to be placed, and would rather stay.
  double claimed(int rank, std::size_t depth) const {
    double seconds = 0;
    for (std::size_t index : std::span(movable_).subspan(depth)) {
      if (anchors_[index].home == rank) seconds += anchors_[index].seconds;
    }
    return seconds;
  }

  const Workload& workload_;
  double limit_;
  std::vector<Anchor> anchors_;
  std::vector<std::size_t> movable_;
  std::vector<double> times_;
  std::size_t trials_ = 0;
  std::vector<int> best_;
  double best_price_ = infinity;
};

}  // namespace

std::vector<int> Workload::homes() const {
  std::vector<int> homes(stages.size());
  std::ranges::transform(stages, homes.begin(), &StageLoad::home);
  return homes;
}

std::vector<double> Workload::anchored_times(std::span<const int> homes) const {
  std::vector<double> times(ranks.size());
  for (std::size_t stage = 0, before = 0; stage < stages.size(); ++stage) {
    int home = homes[stage];
    if (home == anywhere) continue;
    times[home] += stages[stage].seconds * ranks[home].slowness;
    if (homes[before] != home) {
      times[home] += stages[before].crossing;
      times[homes[before]] += stages[before].crossing;
    }
    before = stage;
  }
  return times;
}

double Workload::shared_time() const {
  double work = 0;
  double speed = 0;
  for (const StageLoad& stage : stages) work += stage.seconds;
  for (const RankOffer& rank : ranks) speed += 1 / rank.slowness;
  return work / speed;
}

double Workload::time(std::span<const int> homes) const {
  return std::max(std::ranges::max(anchored_times(homes)), shared_time());
}

std::vector<int> best_homes(const Workload& workload, double limit) {
  return Search(workload, limit).run();
}

}  // namespace granule::stream::engine
