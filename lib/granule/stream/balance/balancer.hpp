#pragma once

#include <granule/stream/balance/costs.hpp>
#include <granule/stream/balance/network.hpp>
#include <granule/stream/balance/shares.hpp>
#include <granule/stream/engine/plan.hpp>

namespace granule::stream::engine {

/// Decides, from the ranks' samples, where the scans go and which ranks the maps shun. It sends
/// nothing itself. Times are seconds since the run began.
class Balancer {
 public:
  explicit Balancer(const Plan& plan);

  void observe(int rank, const Sample& sample, double now);
  /// Every rank must then be given the bulletin.
  Bulletin decide(double now);

  const std::vector<StageMove>& moves() const { return moves_; }
  std::vector<SlowRank> slow_ranks() const;

 private:
  struct Scan {
    /// Moves that have been ordered, and are yet to be made.
    int underway = 0;
    std::optional<int> requested;
  };

  void heed(const Costs::Finding& finding, double now);
  bool is_underway(std::size_t stage) const;
  Workload workload(double now) const;
  void order(std::size_t stage, int to, const char* cause, double now);
  void evacuate(int rank, std::size_t blocker, double now);
  void improve_placement(double now);
  std::vector<Fitness> judge_ranks() const;

  const Plan& plan_;
  Costs costs_;
  Network network_;
  std::vector<int> homes_;
  std::vector<Fitness> fitness_;
  /// By rank and stage: what the costs have been told.
  std::vector<std::vector<Reading>> readings_;
  /// By stage, for those that can move or spread.
  std::map<std::size_t, Scan> scans_;
  std::map<std::size_t, Shares> shares_;
  /// By rank: until when no scan may come behind an anchor that has blocked.
  std::vector<double> closed_until_;

  std::vector<StageMove> moves_;
  std::size_t moves_announced_ = 0;
  double next_search_at_ = 0;
  /// Changes of placement since anything else was found to have changed.
  int refinements_ = 0;
};

}  // namespace granule::stream::engine
