// Makes a rank's tasks, and the links between them. A segment is the stretch from one anchor to the
// next, with the maps between them, if any.

#include <granule/stream/engine/engine.hpp>
#include <granule/stream/engine/plan.hpp>

namespace granule::stream::engine {
namespace {

constexpr std::uint64_t control_link = 0;

// Links are numbered by the stage that their segment starts with.
std::uint64_t link_to_worker(std::size_t first) { return 2 * first + 1; }
std::uint64_t link_to_anchor(std::size_t first) { return 2 * first + 2; }

// A rank with an earlier anchor does not help a segment's maps. That anchor may block, for input or
// on the pipeline's own output, and would then hold up items that it has already written.
bool can_help(std::span<const int> homes, std::size_t first, int rank) {
  return std::ranges::count(homes.first(first + 1), rank) == 0;
}

}  // namespace

Shipment Engine::shipment(int to, std::uint64_t link, const ItemType& type, channel::Role role,
                          std::size_t sharers) {
  ChannelOptions options = options_.channel;
  options.memory_limit /= sharers;
  return {hub_->outlet(group_.address_of(to), link), type, channel::Window(role, options)};
}

std::shared_ptr<channel::Inlet> Engine::inlet(int from, std::uint64_t link) {
  return hub_->inlet(group_.address_of(from), link);
}

void Engine::wire() {
  Anchor* head = nullptr;
  std::size_t first = 0;
  for (std::size_t index = 0; index < stages_.size(); ++index) {
    if (homes_[index] == anywhere) continue;
    std::unique_ptr<Anchor> anchor;
    if (homes_[index] == group_.rank()) {
      Task::Host& host = *this;
      anchor = std::make_unique<Anchor>(host, stages_[index], control_.tallies_[index],
                                        options_.stack_size);
    }
    if (index > 0) wire_segment(first, index, head, anchor.get());
    first = index;
    head = anchor.get();
    if (anchor != nullptr) tasks_.push_back(std::move(anchor));
  }
  sink_ = head;
  wire_control();
}

Dispatcher::Workers Engine::links_to_workers(std::size_t first) {
  Dispatcher::Workers workers;
  for (int rank = 0; rank < group_.size(); ++rank) {
    if (!can_help(homes_, first, rank)) continue;
    bool is_spare = std::ranges::count(homes_, rank) == 0;
    auto& peers = is_spare ? workers.on_spare_ranks : workers.on_later_anchors_ranks;
    peers.push_back(shipment(rank, link_to_worker(first), *stages_[first].output,
                             channel::Role::to_worker, group_.size() - 1));
  }
  return workers;
}

// `head` and `tail` run the stages `first` and `last`, and are null if those are on other ranks.
void Engine::wire_segment(std::size_t first, std::size_t last, Anchor* head, Anchor* tail) {
  std::span<Tally> tallies = std::span(control_.tallies_).subspan(first + 1, last - first - 1);
  Chain maps(stages_.subspan(first + 1, tallies.size()), tallies);
  const ItemType& raw = *stages_[first].output;
  const ItemType& finished = *stages_[last - 1].output;
  bool has_workers = !maps.is_empty();
  auto helps = [&](int rank) { return has_workers && can_help(homes_, first, rank); };
  std::size_t sharers = has_workers ? std::max(group_.size() - 1, 1) : 1;

  std::shared_ptr<Tray> tray;
  std::shared_ptr<Delivery> onward;
  Task* writer = head;
  if (head != nullptr || helps(group_.rank())) {
    if (tail != nullptr) {
      onward = tray = std::make_shared<Tray>(finished);
    } else {
      onward = std::make_shared<Shipment>(shipment(homes_[last], link_to_anchor(first), finished,
                                                   channel::Role::to_stage, sharers));
    }
  }

  if (head != nullptr) {
    head->output.emplace(*head, head->input ? &*head->input : nullptr, std::move(maps), onward,
                         has_workers ? links_to_workers(first) : Dispatcher::Workers{});
  } else if (helps(group_.rank())) {
    Task::Host& host = *this;
    auto worker = std::make_unique<Worker>(host, tallies.front(), options_.stack_size,
                                           inlet(homes_[first], link_to_worker(first)), raw,
                                           std::move(maps), onward);
    writer = workers_.emplace_back(worker.get());
    tasks_.push_back(std::move(worker));
  }

  if (tail == nullptr) return;
  std::vector<std::shared_ptr<channel::Inlet>> inlets;
  for (int rank = 0; rank < group_.size(); ++rank) {
    bool delivers = helps(rank) || rank == homes_[first];
    if (delivers && rank != group_.rank()) inlets.push_back(inlet(rank, link_to_anchor(first)));
  }
  tail->input.emplace(*tail, finished, std::move(inlets), tray);
  if (tray == nullptr) return;
  tray->writer = writer;
  tray->reader = writer->next_on_rank = tail;
  tray->collector = &*tail->input;
  tail->tally().is_called_while_starved = true;
  if (head != nullptr) tail->tally().caller = &head->tally();
}

void Engine::wire_control() {
  if (sink_ == nullptr) {
    control_outlet_ = hub_->outlet(group_.address_of(homes_.back()), control_link);
    return;
  }
  for (int rank = 0; rank < group_.size(); ++rank) {
    if (rank != group_.rank()) control_inlets_.push_back(inlet(rank, control_link));
  }
}

}  // namespace granule::stream::engine
