#include <granule/stream/balance/liaison.hpp>

namespace granule::stream::engine {
namespace {

constexpr double least_interval = 25e-3;
constexpr double most_samples_a_second = 500;

template <class Message>
void write(channel::Outlet& outlet, Message message) {
  outlet.open(outlet.position());
  outlet.put(std::move(message));
  outlet.flush();
}

template <class Message>
void read_all(channel::Inlet& inlet, auto use) {
  while (inlet.next_position() != channel::Inlet::nothing) {
    inlet.take();
    use(inlet.get<Message>());
    inlet.release(0);
  }
  if (inlet.may_hold_up_writer()) inlet.repay();
}

}  // namespace

Liaison::Liaison(const Plan& plan, const Group& group, channel::Hub& hub, std::uint64_t link)
    : rank_(group.rank()), ranks_(group.size()) {
  int seat = plan.homes.back();
  if (rank_ == seat) balancer_.emplace(plan);
  for (int rank = 0; rank < ranks_; ++rank) {
    if (rank == rank_ || (rank != seat && rank_ != seat)) continue;
    int address = group.address_of(rank);
    peers_.push_back({rank, hub.outlet(address, link), hub.inlet(address, link)});
  }
}

double Liaison::interval() const {
  return std::max(least_interval, ranks_ / most_samples_a_second);
}

void Liaison::send(const Sample& sample, bool urgent, double now) {
  if (balancer_) {
    if (!is_closed_) balancer_->observe(rank_, sample, now);
    has_observed_ = true;
  } else if (urgent || peers_.front().out->has_room()) {
    write(*peers_.front().out, sample);
  }
}

std::vector<Bulletin> Liaison::receive(double now) {
  std::vector<Bulletin> bulletins;
  if (!balancer_) {
    read_all<Bulletin>(*peers_.front().in,
                       [&](Bulletin bulletin) { bulletins.push_back(std::move(bulletin)); });
    return bulletins;
  }
  for (const Peer& peer : peers_) {
    read_all<Sample>(*peer.in, [&](const Sample& sample) {
      balancer_->observe(peer.rank, sample, now);
      has_observed_ = true;
    });
  }
  if (is_closed_ || !std::exchange(has_observed_, false)) return bulletins;
  if (Bulletin bulletin = balancer_->decide(now); !bulletin.is_empty()) {
    for (const Peer& peer : peers_) write(*peer.out, bulletin);
    bulletins.push_back(std::move(bulletin));
  }
  return bulletins;
}

void Liaison::close() {
  if (std::exchange(is_closed_, true)) return;
  for (const Peer& peer : peers_) {
    peer.out->close();
    peer.in->close();
  }
}

bool Liaison::is_over() const { return balancer_ ? is_closed_ : peers_.front().in->is_drained(); }

}  // namespace granule::stream::engine
