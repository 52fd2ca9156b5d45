#pragma once

#include <granule/channel/outlet.hpp>
#include <granule/core/group.hpp>
#include <granule/stream/balance/balancer.hpp>

namespace granule::stream::engine {

/// Carries a rank's samples to the balancer on the sink's rank, and its bulletins back. All ranks
/// get the same bulletins in the same order.
class Liaison {
 public:
  /// It has the link with that number to the sink's rank, and the one back.
  Liaison(const Plan& plan, const Group& group, channel::Hub& hub, std::uint64_t link);

  /// The seconds that a rank should leave between samples, unless it has something urgent to say.
  double interval() const;
  /// A sample that is not `urgent` is dropped if the balancer is behind with reading.
  void send(const Sample& sample, bool urgent, double now);
  /// Call it after `send`, and whenever the hub has news.
  std::vector<Bulletin> receive(double now);

  /// On the sink's rank, says that no more bulletins will come.
  void close();
  bool is_over() const;
  /// Null on other ranks than the sink's.
  const Balancer* balancer() const { return balancer_ ? &*balancer_ : nullptr; }

 private:
  struct Peer {
    int rank;
    std::shared_ptr<channel::Outlet> out;
    std::shared_ptr<channel::Inlet> in;
  };

  int rank_;
  int ranks_;
  std::vector<Peer> peers_;
  std::optional<Balancer> balancer_;
  bool has_observed_ = false;
  bool is_closed_ = false;
};

}  // namespace granule::stream::engine
