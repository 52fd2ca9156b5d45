#include <granule/stream/engine/wiring.hpp>

namespace granule::stream::engine {

using channel::Role;
using Standing = Helper::Standing;

Wiring::Wiring(const Plan& plan, const Group& group, channel::Hub* hub,
               const ChannelOptions& options, std::span<Tally> tallies, Task::Host& host,
               Scheduler& scheduler)
    : plan_(plan),
      group_(group),
      hub_(hub),
      options_(options),
      tallies_(tallies),
      host_(host),
      scheduler_(scheduler),
      homes_(plan.homes),
      fitness_(plan.ranks),
      chains_(homes_.size()),
      scanners_(homes_.size()),
      anchors_(homes_.size()),
      deliveries_(homes_.size()) {
  std::size_t sink = homes_.size() - 1;
  for (std::size_t first = 0; first != sink; first = anchor_after(first)) {
    std::size_t maps = anchor_after(first) - first - 1;
    chains_[first].emplace(plan.stages.subspan(first + 1, maps), tallies.subspan(first + 1, maps));
    add_anchor(first, nullptr);
  }
  add_anchor(sink, nullptr);
  for (std::size_t first = 0; first != sink; first = anchor_after(first)) wire_segment(first);
}

void Wiring::move(std::size_t stage, int to) {
  int from = std::exchange(homes_[stage], to);
  std::size_t first = anchor_before(stage);
  Link luggage = connect(from, to, stage, Role::standalone);
  Link relay = connect(from, to, stage - 1, Role::standalone);
  if (auto leaver = std::static_pointer_cast<Scan>(std::exchange(anchors_[stage], nullptr))) {
    leaver->leave({{luggage.delivery, luggage.delivery->outlet()}, relay.delivery});
  }
  add_anchor(stage, luggage.inlet);
  if (Anchor* successor = anchor(stage)) successor->input->add({.inlets = {relay.inlet}});
  wire_segment(first);
  wire_segment(stage);
}

void Wiring::set_fitness(std::span<const Fitness> fitness) {
  std::ranges::copy(fitness, fitness_.begin());
  scheduler_.wake_all();
}

double Wiring::fullness(std::size_t stage) const {
  double sum = 0;
  int count = 0;
  for (const auto& link : deliveries_[stage]) {
    std::shared_ptr<Delivery> delivery = link.lock();
    double fullness = delivery != nullptr ? delivery->fullness() : 0;
    sum += fullness;
    count += fullness > 0 ? 1 : 0;
  }
  return sum / std::max(count, 1);
}

void Wiring::Link::add_to(Intake& intake) const {
  if (inlet != nullptr) intake.inlets.push_back(inlet);
  if (tray != nullptr) intake.trays.push_back(tray);
}

std::size_t Wiring::anchor_before(std::size_t stage) const {
  do --stage;
  while (homes_[stage] == anywhere);
  return stage;
}

std::size_t Wiring::anchor_after(std::size_t stage) const {
  do ++stage;
  while (homes_[stage] == anywhere);
  return stage;
}

// A rank with an earlier anchor that may block can help only if a deputy would pass its items on,
// to a helper that is free of that risk.
std::vector<Helper> Wiring::helpers_after(std::size_t first) const {
  if (chains_[first]->is_empty()) return {};
  auto standing_of = [&](int rank) {
    if (plan_.first_blocker[rank] < first) return Standing::behind;
    for (std::size_t map = first + 1; homes_[map] == anywhere; ++map) {
      if (plan_.stages[map].starting_rank == rank) return Standing::starting_rank;
    }
    return std::ranges::count(homes_, rank) == 0 ? Standing::spare : Standing::shared;
  };
  std::vector<Helper> helpers;
  for (int rank = 0; rank < plan_.ranks; ++rank) {
    if (rank != homes_[first]) helpers.push_back({nullptr, rank, standing_of(rank)});
  }
  std::ranges::sort(helpers, {},
                    [](const Helper& helper) { return std::pair(helper.standing, helper.rank); });
  auto is_behind = [](const Helper& helper) { return helper.standing == Standing::behind; };
  if (!plan_.has_deputies || !plan_.rebalances || std::ranges::all_of(helpers, is_behind)) {
    std::erase_if(helpers, is_behind);
  }
  return helpers;
}

Wiring::Link Wiring::connect(int from, int to, std::size_t stage, Role role, std::size_t sharers) {
  std::uint64_t number = next_link_++;
  const ItemType& type = *plan_.stages[stage].output;
  Link link;
  if (from != group_.rank()) {
    if (to == group_.rank()) link.inlet = hub_->inlet(group_.address_of(from), number);
    return link;
  }
  if (to == from) {
    link.delivery = link.tray = std::make_shared<Tray>(type, sharers > 1);
  } else {
    ChannelOptions options = options_;
    options.memory_limit /= sharers;
    std::shared_ptr<channel::Outlet> outlet = hub_->outlet(group_.address_of(to), number);
    bool is_for_move = role == Role::standalone;
    outlet->set_up(type.id(), channel::Window(role, options),
                   is_for_move ? nullptr : &tallies_[stage].bytes_sent);
    link.delivery = std::make_shared<Shipment>(outlet, type);
    if (is_for_move) return link;
  }
  std::erase_if(deliveries_[stage], [](const auto& delivery) { return delivery.expired(); });
  deliveries_[stage].push_back(link.delivery);
  return link;
}

void Wiring::add_anchor(std::size_t stage, std::shared_ptr<channel::Inlet> luggage) {
  if (homes_[stage] != group_.rank()) return;
  const Stage& given = plan_.stages[stage];
  std::shared_ptr<Anchor> anchor;
  if (given.kind == Kind::scan) {
    anchor = std::make_shared<Scan>(host_, given, stage, tallies_[stage], scanners_[stage],
                                    std::move(luggage));
  } else {
    anchor = std::make_shared<FixedAnchor>(host_, given, stage, tallies_[stage]);
  }
  if (stage > 0) anchor->input.emplace(*anchor, *plan_.stages[stage - 1].output);
  if (given.output != nullptr) {
    anchor->output.emplace(*anchor, anchor->input ? &*anchor->input : nullptr, *chains_[stage],
                           fitness_, group_.rank());
  }
  scheduler_.add(anchors_[stage] = anchor);
}

void Wiring::add_worker(std::size_t first, Worker::Links links) {
  if (links.supply == nullptr) return;
  scheduler_.add_worker(std::make_shared<Worker>(host_, first + 1, tallies_[first + 1],
                                                 *plan_.stages[first].output, *chains_[first],
                                                 std::move(links)));
}

void Wiring::wire_segment(std::size_t first) {
  std::size_t last = anchor_after(first);
  Routes routes{.helpers = helpers_after(first)};
  std::size_t sharers = routes.helpers.size() + 1;
  Intake intake;
  auto link_to_tail = [&](int from) {
    Link link = connect(from, homes_[last], last - 1, Role::to_stage, sharers);
    link.add_to(intake);
    return link.delivery;
  };

  routes.onward = link_to_tail(homes_[first]);
  for (Helper& helper : routes.helpers) {
    Link supply = connect(homes_[first], helper.rank, first, Role::to_worker, sharers);
    Link rescue;
    if (helper.standing == Standing::behind) {
      int rescuer = routes.helpers.front().rank;
      rescue = connect(helper.rank, rescuer, first, Role::to_worker, sharers);
      add_worker(first, {rescue.inlet, link_to_tail(rescuer)});
    }
    add_worker(first, {supply.inlet, link_to_tail(helper.rank), rescue.delivery});
    helper.link = supply.delivery;
  }

  Anchor* head = anchor(first);
  if (head != nullptr) head->output->add(std::move(routes));
  if (Anchor* tail = anchor(last)) {
    tail->input->add(std::move(intake));
    tail->tally().is_called_while_starved = true;
    tail->tally().caller = head != nullptr ? &head->tally() : nullptr;
  }
}

}  // namespace granule::stream::engine
